"""The search of search_python.py on batches: python examples/search_batch.py

A batch's rows are the tree's nodes. `take` copies parents, and `step` makes children of the copies.
"""

import math
import random

import numpy as np
from numpy.typing import NDArray

import colorcore as cc

NETWORK = cc.Network()
PROPOSER = cc.Policy.net().exploring(temperature=0.3)
PROPOSALS = 12
# The greedy actions between the turn and the network's forecast.
HORIZON = 4

# A row for each turn, with one action or two.
Turns = NDArray[np.int64]


def propose(view: cc.View, seed: int) -> NDArray[np.int64]:
    """A few first actions that the network likes, out of hundreds."""
    return np.unique(view.samples(PROPOSALS, seed=seed).policy_actions(PROPOSER))


def expand(view: cc.View, firsts: NDArray[np.int64]) -> Turns:
    """Each first action, followed by one action of each group if the turn goes on."""
    if view.actions_left == 1:
        return firsts[:, None]
    children = view.samples(len(firsts), seed=0)
    children.step(firsts)
    seconds = children.outcomes(features=False)
    return np.column_stack([firsts.repeat(np.diff(seconds.offsets)), seconds.actions])


def simulate(samples: cc.GameBatch, turns: Turns, player: int) -> NDArray[np.float32]:
    """By how much the player can expect to win, for each turn and each sample."""
    # Every turn meets the same hands and draws, so luck cancels.
    games = samples.take(np.tile(np.arange(len(samples)), len(turns)))
    for actions in turns.T:
        games.step(actions.repeat(len(samples)))
    for _ in range(HORIZON):
        games.step(games.policy_actions("greedy"))
    result = cc.rollouts(games, 1, seed=0, policy="greedy", max_actions=0)
    return result.margins[:, 0, player].reshape(len(turns), len(samples))


def search(view: cc.View, simulations: int, seed: int) -> int:
    firsts = propose(view, seed)
    if len(firsts) == 1:
        return int(firsts[0])
    beliefs = NETWORK.beliefs(view)
    turns = expand(view, firsts)
    totals = np.zeros(len(turns))
    share = simulations / math.ceil(math.log2(len(turns)))
    while len(turns) > 1:
        count = max(1, round(share / len(turns)))
        samples = view.samples(count, seed=seed + len(turns), beliefs=beliefs)
        totals += simulate(samples, turns, view.player).sum(axis=1)
        kept = np.argsort(-totals)[: (len(turns) + 1) // 2]
        turns, totals = turns[kept], totals[kept]
    return int(turns[0, 0])


class Searcher:
    def choose(self, view: cc.View) -> int:
        return search(view, 500, random.getrandbits(32))


if __name__ == "__main__":
    print(cc.arena([Searcher(), cc.bots.GreedyBot()], 10))
