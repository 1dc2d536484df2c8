"""The bots that every table offers, from a beginner's opponent to the strongest."""

import random
from collections.abc import Callable

from colorcore import bots
from colorcore.engine.game import View

THINKING_SECONDS = 0.5
# How many times as long the expert thinks.
_EXPERT_FACTOR = 6


class _Casual:
    """Plays for points, but every other action, on average, at random."""

    def __init__(self, seed: int) -> None:
        self._bots = bots.RandomBot(seed), bots.GreedyBot(seed)
        self._coin = random.Random(seed)

    def choose(self, view: View) -> int:
        return self._coin.choice(self._bots).choose(view)


# Each makes its bot from a seed.
LEVELS: dict[str, Callable[[int], bots.Bot]] = {
    "easy": bots.RandomBot,
    "casual": _Casual,
    "medium": bots.GreedyBot,
    "skilled": bots.NetBot,
    "hard": lambda seed: bots.SearchBot(seconds=THINKING_SECONDS, seed=seed),
    "expert": lambda seed: bots.SearchBot(
        seconds=_EXPERT_FACTOR * THINKING_SECONDS, seed=seed, threads=None
    ),
}
