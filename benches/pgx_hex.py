"""pgx's hex as a peer of the batch. JAX is imported late, so a process can first take one core."""

import functools
from collections.abc import Callable
from typing import Any


@functools.cache
def _compiled(size: int, steps: int) -> Callable[[], int]:
    """One compiled call a step, which picks random actions and also resets finished games."""
    import jax
    import pgx.experimental

    env = pgx.make("hex")
    step = jax.vmap(pgx.experimental.auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, pick, deal = jax.random.split(key, 3)
        # One number a game. A categorical draw would charge pgx one for each action.
        counts = state.legal_action_mask.cumsum(1)
        rank = jax.random.randint(pick, (size, 1), 0, counts[:, -1:])
        return step(state, (counts > rank).argmax(1), jax.random.split(deal, size)), key

    advance = jax.jit(advance, donate_argnums=0)
    key = jax.random.key(1)
    carry = jax.jit(jax.vmap(env.init))(jax.random.split(key, size)), key

    def work() -> int:
        nonlocal carry
        for _ in range(steps):
            carry = advance(*carry)
        jax.block_until_ready(carry)
        return size * steps

    return work


def play(size: int, steps: int) -> int:
    """Returns the number of steps taken, over all games."""
    return _compiled(size, steps)()
