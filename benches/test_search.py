"""The guided search, with a guide that costs next to nothing."""

import multiprocessing
import os
import statistics
from concurrent.futures import ProcessPoolExecutor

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


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="holds the peer to one core")
def test_guided_search_against_mctx(race):
    """Every leaf gets its observation and its features, though the guide reads neither."""
    asked = views()
    bot = cc.bots.SearchBot(simulations=SIMULATIONS, guide=trivial, root_noise=1, seed=1)

    def ours():
        return SIMULATIONS * len(bot.analyze_many(asked))

    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), mctx_hex.take_one_core
    ) as peer:

        def theirs():
            return peer.submit(mctx_hex.search, GAMES, SIMULATIONS).result()

        title = "guided search of 256 games on one core, against mctx on pgx's hex"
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
            f"\n{len(counts)} calls for {GAMES} games: {mean:.0f} leaves in the mean, {median:.0f} in the median"
        )
    assert mean >= 200
