"""mctx's Gumbel search on pgx's hex, with a trivial guide. Call it in a process of its own."""

import functools


@functools.cache
def _compiled(games, simulations):
    import jax
    import jax.numpy as jnp
    import mctx
    import pgx

    env = pgx.make("hex")

    def guide(state):
        return jnp.where(state.legal_action_mask, 0.0, -1e9), jnp.zeros(games)

    def expand(_, key, action, state):
        mover, state = state.current_player, jax.vmap(env.step)(state, action)
        logits, value = guide(state)
        reward, discount = state.rewards[jnp.arange(games), mover], state.terminated - 1.0
        found = {"reward": reward, "discount": discount, "prior_logits": logits, "value": value}
        return mctx.RecurrentFnOutput(**found), state

    @jax.jit
    def search(key, state):
        logits, value = guide(state)
        root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=state)
        found = mctx.gumbel_muzero_policy(
            None, key, root, expand, simulations, invalid_actions=~state.legal_action_mask
        )
        return found.action, found.action_weights

    key = jax.random.key(1)
    state = jax.vmap(env.init)(jax.random.split(key, games))
    return lambda: jax.block_until_ready(search(key, state))


def search(games, simulations):
    """Searches each game once, and returns the number of simulations."""
    _compiled(games, simulations)()
    return games * simulations
