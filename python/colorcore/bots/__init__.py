"""Players. A bot is any object with `choose(view)`, which returns something that `play` takes."""

from colorcore.bots.analysis import Analysis
from colorcore.bots.baselines import GreedyBot, NetBot, RandomBot
from colorcore.bots.guide import Leaves
from colorcore.bots.process import ProcessBot
from colorcore.bots.protocol import Bot, Identity, Repeatable
from colorcore.bots.rating import Rating
from colorcore.bots.search import SearchBot

__all__ = [
    "Analysis",
    "Bot",
    "GreedyBot",
    "Identity",
    "Leaves",
    "NetBot",
    "ProcessBot",
    "RandomBot",
    "Rating",
    "Repeatable",
    "SearchBot",
]
