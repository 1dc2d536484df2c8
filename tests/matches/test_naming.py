"""Bots that play differently have different names, or self-play would mix their games."""

import random
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, SearchBot
from colorcore.matches.reflection import Naming
from tests.matches.bots import Counting, First

describe = Naming().describe


class Holding(First):
    def __init__(self, setting):
        self.setting = setting


class Tuned(GreedyBot):
    def __init__(self, setting):
        super().__init__()
        self.setting = setting


class Net:
    def __init__(self, checkpoint):
        self.checkpoint = checkpoint

    def __call__(self, observations, masks): ...

    def evaluate(self, observations, masks): ...


class Deep(Net):
    def __repr__(self):
        return f"Deep({'Layer(), ' * 50}{self.checkpoint})"


class Slotted:
    __slots__ = ("_cache", "setting", "unset")

    def __init__(self, setting):
        self.setting, self._cache = setting, object()

    def choose(self, view): ...


@dataclass(slots=True)
class Config:
    depth: int


def guided(evaluator):
    return SearchBot(simulations=4, evaluator=evaluator)


MAKERS = {
    "NumPy number": lambda n: Holding(np.float32(n)),
    "array": lambda n: Holding(np.arange(5000) == 2000 + n),
    "long list": lambda n: Holding([0] * 500 + [n]),
    "dictionary": lambda n: Holding({"lock": threading.Lock(), "depth": (n,)}),
    "set": lambda n: Holding({"a", "b", n}),
    "path": lambda n: Holding(Path(f"net-{n}.pt")),
    "bot": lambda n: Holding(Counting(n)),
    "subclass": Tuned,
    "slots": Slotted,
    "dataclass": lambda n: Holding(Config(n)),
    "evaluator's slots": lambda n: guided(Slotted(n).choose),
    "evaluator": lambda n: guided(Net(n)),
    "evaluator's repr": lambda n: guided(Deep(n)),
    "method": lambda n: guided(Net(n).evaluate),
    "partial": lambda n: guided(partial(Net.evaluate, checkpoint=n)),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_setting_tells_two_bots_apart(kind):
    first, twin, other = bots = [MAKERS[kind](n) for n in (1, 1, 2)]
    assert describe(first) == describe(twin) != describe(other)
    assert all(len(describe(bot)) < 200 for bot in bots)


@pytest.mark.parametrize(
    ("bot", "name"),
    [
        (Tuned([1, "a"]), "Tuned(setting=[1, 'a'])"),
        (Holding(random.Random()), "Holding()"),
        (guided(len), "SearchBot(simulations=4, evaluator=len, batch_size=64)"),
        (guided(Net.evaluate), "SearchBot(simulations=4, evaluator=Net.evaluate, batch_size=64)"),
    ],
)
def test_names(bot, name):
    assert describe(bot) == name


def test_a_bot_with_a_broken_repr_that_holds_itself_still_plays():
    class Odd(Holding):
        def __repr__(self):
            raise KeyError

    bot = Odd([])
    bot.setting.append(bot)
    assert cc.arena([bot, First()], 2).names[0].startswith("Odd(setting=[Odd(")
