"""The bots that every table offers, from a beginner's opponent to the strongest."""

from collections.abc import Callable

from colorcore import bots

THINKING_SECONDS = 0.5

# Each makes its bot from a seed.
LEVELS: dict[str, Callable[[int], bots.Bot]] = {
    "easy": bots.RandomBot,
    "medium": bots.GreedyBot,
    "hard": lambda seed: bots.SearchBot(seconds=THINKING_SECONDS, seed=seed),
}
