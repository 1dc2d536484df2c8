"""An information-set search in plain Python: python examples/search_python.py

It searches the player's own turn, in which nothing hidden matters. It judges each way to play that
turn in many samples of what is hidden, and halves the field until one way is left.
"""

import math
import random

import colorcore as cc

NETWORK = cc.Network()
PROPOSER = cc.Policy.net().exploring(temperature=0.3)
PROPOSALS = 12
SAMPLES = 64
# The greedy actions between the turn and the network's forecast.
HORIZON = 4

Turn = tuple[int, ...]


def propose(view: cc.View, seed: int) -> list[int]:
    """A few first actions that the network likes, out of hundreds."""
    proposer = PROPOSER.for_game(seed)
    return sorted({proposer.choose(view) for _ in range(PROPOSALS)})


def expand(game: cc.Game, firsts: list[int]) -> list[Turn]:
    """Each first action, followed by one action of each group if the turn goes on."""
    turns: list[Turn] = []
    for first in firsts:
        child = game.copy()
        child.play(first)
        if child.is_over or child.current_player != game.current_player:
            turns.append((first,))
        else:
            seconds = child.outcomes(features=False).actions.tolist()
            turns += [(first, second) for second in seconds]
    return turns


def simulate(sample: cc.Game, turn: Turn, seed: int) -> float:
    """By how much the mover can expect to win after this turn."""
    game = sample.copy()
    for action in turn:
        game.play(action)
    result = game.rollout(1, seed=seed, policy="greedy", max_actions=HORIZON)
    return float(result.margins[0, sample.current_player])


def search(view: cc.View, simulations: int, seed: int) -> int:
    firsts = propose(view, seed)
    if len(firsts) == 1:
        return firsts[0]
    samples = list(view.samples(SAMPLES, seed=seed, beliefs=NETWORK.beliefs(view)))
    totals = dict.fromkeys(expand(samples[0], firsts), 0.0)
    share = simulations / math.ceil(math.log2(len(totals)))
    used = 0
    while len(totals) > 1:
        count = max(1, round(share / len(totals)))
        # Every turn meets the same hands and draws, so luck cancels.
        for index in range(used, used + count):
            for turn in totals:
                totals[turn] += simulate(samples[index % SAMPLES], turn, seed + index)
        used += count
        ranked = sorted(totals.items(), key=lambda entry: -entry[1])
        totals = dict(ranked[: (len(ranked) + 1) // 2])
    return next(iter(totals))[0]


class Searcher:
    def choose(self, view: cc.View) -> int:
        return search(view, 500, random.getrandbits(32))


if __name__ == "__main__":
    print(cc.arena([Searcher(), cc.bots.GreedyBot()], 10))
