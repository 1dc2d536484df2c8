"""The search of search_python.py in Numba: python examples/search_numba.py

It needs the extra `numba`. Python asks the network for proposals and beliefs, and the rest is
compiled.
"""

import math
import random

import numba
import numpy as np
from numpy.typing import NDArray

import colorcore as cc
import colorcore.adapters.numba

NETWORK = cc.Network()
PROPOSER = cc.Policy.net().exploring(temperature=0.3)
PROPOSALS = 12
SAMPLES = 64
# The greedy actions between the turn and the network's forecast.
HORIZON = 4
# Stands for the second action of a turn that has only one.
NONE = -1

Turn = tuple[int, int]


def propose(view: cc.View, seed: int) -> NDArray[np.int64]:
    """A few first actions that the network likes, out of hundreds."""
    proposer = PROPOSER.for_game(seed)
    return np.unique([proposer.choose(view) for _ in range(PROPOSALS)])


@numba.njit
def expand(game: cc.Game, firsts: NDArray[np.int64]) -> list[Turn]:
    """Each first action, followed by one action of each group if the turn goes on."""
    turns = []
    for first in firsts:
        child = game.copy()
        child.play(first)
        if child.is_over or child.current_player != game.current_player:
            turns.append((first, NONE))
        else:
            for second in child.outcomes(features=False).actions:
                turns.append((first, second))
    return turns


@numba.njit
def simulate(sample: cc.Game, turn: Turn, seed: int) -> float:
    """By how much the mover can expect to win after this turn."""
    game = sample.copy()
    for action in turn:
        if action != NONE:
            game.play(action)
    result = game.rollout(1, seed=seed, policy="greedy", max_actions=HORIZON)
    return float(result.margins[0, sample.current_player])


@numba.njit
def halve(samples: list[cc.Game], firsts: NDArray[np.int64], simulations: int, seed: int) -> int:
    turns = expand(samples[0], firsts)
    totals = np.zeros(len(turns))
    share = simulations / math.ceil(math.log2(len(turns)))
    used = 0
    while len(turns) > 1:
        count = max(1, round(share / len(turns)))
        # Every turn meets the same hands and draws, so luck cancels.
        for index in range(used, used + count):
            for row, turn in enumerate(turns):
                totals[row] += simulate(samples[index % SAMPLES], turn, seed + index)
        used += count
        kept = np.argsort(-totals, kind="mergesort")[: (len(turns) + 1) // 2]
        turns, totals = [turns[row] for row in kept], totals[kept]
    return int(turns[0][0])


def search(view: cc.View, simulations: int, seed: int) -> int:
    firsts = propose(view, seed)
    if len(firsts) == 1:
        return int(firsts[0])
    samples = view.samples(SAMPLES, seed=seed, beliefs=NETWORK.beliefs(view))
    return int(halve(numba.typed.List(samples), firsts, simulations, seed))


class Searcher:
    def choose(self, view: cc.View) -> int:
        return search(view, 500, random.getrandbits(32))


if __name__ == "__main__":
    print(cc.arena([Searcher(), cc.bots.GreedyBot()], 10, workers=1))
