"""The guided search, with a guide that costs next to nothing."""

import statistics

import numpy as np
import pytest

import colorcore as cc
from benches import mctx_hex

GAMES, SIMULATIONS = 256, 32


def views():
    """At every stage of a game between greedy players."""
    batch = cc.GameBatch(GAMES, seed=1)
    for moves in range(70):
        batch.step(batch.policy_actions("greedy"), where=np.arange(GAMES) % 70 > moves)
    return [game.view(game.current_player) for game in batch]


def trivial(leaves):
    return np.zeros(len(leaves.actions), np.float32), np.zeros((len(leaves), 2), np.float32)


@pytest.mark.parametrize("read", ["actions", "observations", "features"])
def test_guided_search_against_mctx(race, one_core, read):
    """The search works out only the arrays that a guide reads. pgx always makes its observation."""

    def guide(leaves):
        getattr(leaves, read)
        return trivial(leaves)

    asked = views()
    bot = cc.bots.SearchBot(simulations=SIMULATIONS, guide=guide, root_noise=1, seed=1)

    def ours():
        return SIMULATIONS * len(bot.analyze_many(asked))

    def theirs():
        return one_core.submit(mctx_hex.search, GAMES, SIMULATIONS).result()

    title = f"guided search on one core, reading the {read}, against mctx on pgx's hex"
    race(title, ours, theirs, unit="simulations")


def test_leaves_in_a_call(capsys):
    counts = []

    def guide(leaves):
        counts.append(len(leaves))
        return trivial(leaves)

    bot = cc.bots.SearchBot(simulations=SIMULATIONS, guide=guide, root_noise=1, seed=1)
    bot.analyze_many(views())
    mean, median = statistics.mean(counts), statistics.median(counts)
    with capsys.disabled():
        print(
            f"\n{len(counts)} calls for {GAMES} games: mean {mean:.0f} leaves, median {median:.0f}"
        )
    assert mean >= 200
