"""Real servers on loopback, and the tables on them."""

import json
import re
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from unittest import mock

import pytest

from colorcore.table.bot_registry import BotRegistry
from colorcore.table.session import HOME, Table

JSON = {"content-type": "application/json"}


def client_of(url):
    httpx = pytest.importorskip("httpx")
    return httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False)


def need_web():
    for library in ("starlette", "uvicorn", "platformdirs", "httpx"):
        pytest.importorskip(library)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return found


def run(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def refusal(response):
    return response.status_code, response.json()["error"]


class Site:
    """`host` is what the server is told that it listens on. It listens on loopback all the same."""

    def __init__(self, *bots, host="127.0.0.1", store=":memory:", move_seconds=60):
        need_web()
        from colorcore.web import server

        self.bots = BotRegistry(move_seconds)
        self.kinds = [self.bots.offer(bot) for bot in bots]
        with mock.patch.object(server, "listen", return_value=server.listen("127.0.0.1", 0)):
            self.server = server.Server(None, self.bots, host, 0, str(store))
        self.url = self.server.address
        self.store = self.server.tables.store
        self.client = client_of(self.url)
        self.as_host = {"authorization": f"Bearer {self.store.host_key}"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.server.close()

    def stored(self, call, *arguments):
        return self.server.tables.writer.submit(call, *arguments).result()

    def seat(self, game, kinds=("person", "medium"), names=None, hints=None):
        table = Table.opened(game, self.bots.seat(kinds, names), 1, hints)
        return Link(self, self.stored(self.store.add, table).keys[HOME])


class Link:
    """One screen's way to a table. `table` and `game` are what the store holds."""

    def __init__(self, site, key):
        self.site, self.key = site, key
        self.url, self.path = f"{site.url}#{key}", f"api/tables/{key}"

    @property
    def table(self):
        return self.site.stored(self.site.store.find, self.key).table

    @property
    def game(self):
        return self.table.game

    def guest(self, seat):
        return Link(self.site, self.site.stored(self.site.store.find, self.key).keys[seat])

    def show(self, part=""):
        return self.site.client.get(self.path + part)

    def ask(self, verb, **fields):
        if "revision" not in fields:
            fields["revision"] = self.table.revision
        return self.site.client.post(f"{self.path}/{verb}", json=fields)

    def play(self):
        return self.ask("play", move=str(self.game.legal_moves()[-1]))

    @contextmanager
    def events(self):
        with self.site.client.stream("GET", f"{self.path}/events") as stream:
            stream.raise_for_status()
            yield (json.loads(line[6:]) for line in stream.iter_lines() if line[:6] == "data: ")

    def settled(self):
        """The table, once its bots have moved or one has failed to."""
        with self.events() as events:
            return next(told for told in events if told["botError"] or not told["botToMove"])


class SlowBot:
    """Thinks until it is told to stop."""

    def __init__(self):
        self.began = threading.Event()
        self.may_end = threading.Event()
        self.asked = 0

    def choose(self, view):
        self.asked += 1
        self.began.set()
        assert self.may_end.wait(60)
        return view.legal_actions()[0]


@contextmanager
def command(*flags):
    """Runs `colorcore play`, gives the links that it prints, and kills it without warning."""
    words = [sys.executable, "-m", "colorcore", "play", "--no-browser", *map(str, flags)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = []
            while not links or "host=" not in links[-1]:
                links.append(re.search(r"http\S+", process.stdout.readline())[0])
            yield links
        finally:
            process.kill()
