"""Players. A bot is any object with `choose(view)`, which returns something that `play` takes."""

from colorcore.bots.baselines import GreedyBot, RandomBot
from colorcore.bots.protocol import Bot
from colorcore.bots.search import SearchBot

__all__ = ["Bot", "GreedyBot", "RandomBot", "SearchBot"]
