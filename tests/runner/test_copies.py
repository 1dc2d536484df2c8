"""Each game has its own bot, and the copies share only what cannot be copied."""

import gc
import mmap
import queue
import socket
import sqlite3
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import colorcore as cc
from colorcore.runner.copying import Copier
from tests.runner.bots import First, Moody

RESOURCES = {
    "lock": threading.Lock,
    "file": tempfile.TemporaryFile,
    "temporary file": tempfile.NamedTemporaryFile,
    "socket": socket.socket,
    "queue": queue.Queue,
    "event": threading.Event,
    "database": lambda: sqlite3.connect(":memory:"),
    "module": lambda: queue,
}


@pytest.mark.parametrize("kind", RESOURCES)
def test_only_the_resource_is_shared(kind):
    bot, resource = Moody(), RESOURCES[kind]()
    bot.parts = {"helper": SimpleNamespace(memory=[], resource=resource, bot=bot), "b": resource}
    try:
        twin = Copier(bot)(1)
        helper = twin.parts["helper"]
        assert helper.resource is twin.parts["b"] is resource
        assert helper.bot is twin is not bot
        assert helper.memory is not bot.parts["helper"].memory
        assert twin._dice[0].random() == Copier(Moody())(1)._dice[0].random()
    finally:
        getattr(resource, "close", int)()


class Refusing(Moody):
    def __reduce_ex__(self, protocol):
        raise TypeError("no copies")


@pytest.mark.parametrize("kind", [Moody, Refusing])
def test_such_a_bot_never_holds_two_hands_or_two_games(tmp_path, kind):
    bot = kind()
    bot.lock = threading.Lock()
    cc.selfplay(bot, 2, tmp_path, seed=1)
    with ThreadPoolExecutor(3) as threads:
        result = cc.arena([bot, bot], 6, seed=1, records=True, executor=threads)
    assert result.records == cc.arena([Moody(), Moody()], 6, seed=1, records=True).records
    assert bot.seen == []


def test_a_copy_does_not_close_the_file_that_it_shares(tmp_path):
    class Tidy(First):
        def __init__(self):
            self.log = (tmp_path / "log").open("w")

        def choose(self, view):
            self.log.write("move\n")
            return super().choose(view)

        def __del__(self):
            self.log.close()

    cc.arena([bot := Tidy(), First()], 4)
    gc.collect()
    assert not bot.log.closed


def test_a_bot_whose_own_state_is_native_is_refused_with_the_way_out():
    class Native(mmap.mmap):
        choose = First.choose

    bot = Native(-1, 1)
    with pytest.raises(cc.BotError, match=r"could not be copied.*for_game"):
        cc.arena([bot, First()], 2)
    bot.close()
