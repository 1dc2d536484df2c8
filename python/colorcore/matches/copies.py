"""A bot of its own for each game, so that no game depends on those played before it."""

import copy
import random
import sys
from typing import Any

import numpy as np

from colorcore import bots
from colorcore.matches.seeds import derive

BUILT_IN = (bots.GreedyBot, bots.RandomBot, bots.SearchBot)


def fresh(bot: Any, seed: int) -> Any:
    """A copy of `bot`, whose random choices follow from `seed`."""
    # Not for a subclass, which may have a constructor and a state of its own.
    if type(bot) in BUILT_IN:
        return bot.for_game(seed)
    parts: dict[int, Any] = {}
    twin = copy.deepcopy(bot, parts)
    # Left as copied, a generator would give every game the same numbers.
    kinds = _generator_kinds()
    for number, part in enumerate([part for part in parts.values() if isinstance(part, kinds)]):
        _reseed(part, derive(seed, "generator", number))
    return twin


def _generator_kinds() -> tuple[type, ...]:
    kinds = (*BUILT_IN, random.Random, np.random.Generator, np.random.RandomState)
    torch = sys.modules.get("torch")
    return kinds if torch is None else (*kinds, torch.Generator)


def _reseed(part: Any, seed: int) -> None:
    if isinstance(part, random.Random):
        part.seed(seed)
    elif isinstance(part, (np.random.Generator, np.random.RandomState)):
        bits = part.bit_generator if isinstance(part, np.random.Generator) else part._bit_generator
        bits.state = type(bits)(seed).state
    elif hasattr(part, "manual_seed"):
        part.manual_seed(seed)
    else:
        part._seed = seed
