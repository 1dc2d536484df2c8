"""mctx's Gumbel search for two players, over `take` and `put`: python examples/search_mctx.py

It needs mctx. Each of mctx's trees searches one sample of the view. A node's embedding is its row
in a batch, and mctx's action `n` is the node's `n`-th group of actions.
"""

from typing import Any

import jax
import jax.numpy as jnp
import mctx
import numpy as np
from numpy.typing import ArrayLike

import colorcore as cc

SAMPLES, SIMULATIONS, SLOTS = 16, 32, 48


def describe(games: cc.GameBatch) -> tuple[Any, Any]:
    """Each game's logits, and its value for the mover. Your own network would go here."""
    groups = np.diff(games.outcomes(features=False).offsets)
    logits = np.where(np.arange(SLOTS) < groups[:, None], 0, -1e9)
    chances = cc.rollouts(games, 1, seed=0, policy="greedy", max_actions=0).win_rates
    values = 2 * chances[np.arange(len(games)), games.current_players] - 1
    return logits.astype(np.float32), values.astype(np.float32)


class MctxBot:
    def __init__(self, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self.nodes = cc.GameBatch(SAMPLES * (SIMULATIONS + 1), autoreset=False)
        self.blocks: dict[bytes, int] = {}
        self.search = jax.jit(self._search)

    def expand(self, parents: ArrayLike, slots: ArrayLike) -> tuple[Any, ...]:
        """Makes a child of each parent. JAX may repeat a call, and then gets the same rows."""
        parents, slots = np.asarray(parents), np.asarray(slots)
        block = self.blocks.setdefault(parents.tobytes() + slots.tobytes(), len(self.blocks) + 1)
        rows = np.arange(block * SAMPLES, (block + 1) * SAMPLES, dtype=np.int32)
        games = self.nodes.take(parents)
        movers, found = games.current_players, games.outcomes(features=False)
        # A finished game has no group, and ignores its action.
        games.step(np.append(found.actions, -1).take(found.offsets[:-1] + slots, mode="clip"))
        self.nodes.put(rows, games)
        # A player acts twice running, so the value does not change its sign at every step.
        discounts = np.where(games.current_players == movers, 1, -1).astype(np.float32)
        return rows, discounts, *describe(games)

    def _search(self, key: Any, logits: Any, values: Any) -> Any:
        def recurrent(params: None, key: Any, slots: Any, parents: Any) -> tuple[Any, Any]:
            shapes = parents, values, logits, values
            rows, discounts, priors, worth = jax.pure_callback(self.expand, shapes, parents, slots)
            found = {"discount": discounts, "prior_logits": priors, "value": worth}
            return mctx.RecurrentFnOutput(reward=jnp.zeros(SAMPLES), **found), rows

        root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=jnp.arange(SAMPLES))
        policy = mctx.gumbel_muzero_policy(None, key, root, recurrent, SIMULATIONS, logits < 0)
        return policy.action_weights.sum(axis=0).argmax()

    def choose(self, view: cc.View) -> int:
        seed = int(self.rng.integers(2**31))
        roots = view.samples(SAMPLES, seed=seed)
        self.nodes.put(range(SAMPLES), roots)
        self.blocks.clear()
        slot = int(self.search(jax.random.key(seed), *describe(roots)))
        return int(view.outcomes(features=False).actions[slot])


if __name__ == "__main__":
    game = cc.Game(seed=1)
    bots: list[cc.bots.Bot] = [MctxBot(), cc.bots.RandomBot(1)]
    while not game.is_over:
        game.play(bots[game.current_player].choose(game.view(game.current_player)))
    print(f"mctx {game.scores[0]}, random moves {game.scores[1]}")
