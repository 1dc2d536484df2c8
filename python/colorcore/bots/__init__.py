"""Players. A bot is any object with `choose(view)`, which returns something that `play` takes."""

from colorcore.bots.baselines import GreedyBot, RandomBot
from colorcore.bots.process import ProcessBot
from colorcore.bots.protocol import Bot, Identity, Repeatable
from colorcore.bots.search import SearchBot

__all__ = ["Bot", "GreedyBot", "Identity", "ProcessBot", "RandomBot", "Repeatable", "SearchBot"]
