"""Tunes a linear policy to choose as the shipped network does, and plays it against GreedyBot.

pip install . scipy
python examples/tune_policy.py
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import colorcore as cc

Array = NDArray[Any]


def decisions(teacher: cc.Policy, games: int = 400) -> tuple[Array, Array, Array]:
    """The rows of features end to end, how many each decision has, and which were chosen."""
    features, chosen = [], []
    for seed in range(games):
        game, bot = cc.Game(seed=seed), teacher.for_game(seed)
        while not game.is_over:
            found = game.outcomes()
            action = bot.choose(game.view(game.current_player))
            row = found.groups[game.legal_actions().index(action)]
            features.append(found.features)
            chosen.append(np.arange(len(found.actions)) == row)
            game.play(action)
    counts = np.array([len(rows) for rows in features])
    return np.vstack(features, dtype=np.float64), counts, np.concatenate(chosen)


def tune(features: Array, counts: Array, chosen: Array) -> cc.Policy:
    starts = np.cumsum(counts) - counts

    def loss(weights: Array) -> tuple[float, Array]:
        """The cross-entropy of a softmax over each decision's rows, and its gradient."""
        scores = features @ weights
        logs = scores - np.repeat(np.logaddexp.reduceat(scores, starts), counts)
        return -logs[chosen].sum(), (np.exp(logs) - chosen) @ features

    best = minimize(loss, np.zeros(cc.NUM_FEATURES), jac=True, method="BFGS")
    return cc.Policy.linear(best.x, looks=16)


if __name__ == "__main__":
    policy = tune(*decisions(cc.Policy.net()))
    policy.save("linear.npz")
    print(cc.arena([policy, cc.bots.GreedyBot()], 2000))
