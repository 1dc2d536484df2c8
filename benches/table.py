"""How soon a move reaches the other screen: `python -m benches.table`.

It starts `colorcore play` on loopback with a database on disk, and plays many games of a person
and a guest at once, each with its two streams of events. The time runs from before a move is sent
until the other screen has read the whole event that holds it.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path
from typing import Any

import h11
import numpy as np
import psutil

import colorcore as cc

SEATS = [{"kind": "person"}, {"kind": "guest"}]


async def request(port: int, path: str, fields: object = None) -> AsyncIterator[bytes]:
    """The pieces of an answer. A full client would cost more time than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    wire = h11.Connection(h11.CLIENT)
    body = json.dumps(fields).encode() if fields else b""
    headers = {"host": "localhost", "content-type": "application/json"}
    headers["content-length"] = str(len(body))
    head = h11.Request(method="POST" if body else "GET", target=path, headers=[*headers.items()])
    with closing(writer):
        writer.write((wire.send(head) or b"") + (wire.send(h11.Data(body)) or b""))
        while not isinstance(part := wire.next_event(), h11.EndOfMessage):
            if part is h11.NEED_DATA:
                wire.receive_data(await reader.read(2**18))
            elif isinstance(part, h11.Data):
                yield bytes(part.data)
            elif not isinstance(part, h11.Response) or part.status_code != 200:
                raise RuntimeError(f"{path} gave {part}")


async def post(port: int, path: str, fields: object) -> bytes:
    return b"".join([piece async for piece in request(port, path, fields)])


async def tables_sent(port: int, key: str) -> AsyncIterator[tuple[float, Any]]:
    """Each table that a screen is sent, and when it had come."""
    rest = b""
    async for piece in request(port, f"/api/tables/{key}/events"):
        *events, rest = (rest + piece).split(b"\n\n")
        for event in events:
            if event.startswith(b"data: "):
                yield time.perf_counter(), json.loads(event[6:])


class Match:
    """Two screens at one table."""

    def __init__(self, port: int, seed: int) -> None:
        self.port = port
        self.rng = random.Random(seed)

    async def begin(self, moves: int = 0) -> None:
        game = cc.Game(seed=self.rng.getrandbits(64))
        while len(game.history) < moves and not game.is_over:
            game.play(self.rng.choice(game.actions))
        save = json.loads(game.to_json()) | {"seats": SEATS}
        told = json.loads(await post(self.port, "/api/load", save))
        keys = told["key"], told["links"][0]["key"]
        self.streams = [tables_sent(self.port, key) for key in keys]
        self.tables = [(await anext(stream))[1] for stream in self.streams]

    async def move(self) -> float:
        """Plays a random tile move, and gives the seconds until the other screen had it."""
        if self.tables[0]["phase"] == "over":
            await self.begin()
        seat = self.tables[0]["current"]
        table = self.tables[seat]
        move = self.rng.choice([move for each in table["outcomes"] for move in each["moves"]])
        fields = {"revision": table["revision"], "move": move}
        start = time.perf_counter()
        sent = asyncio.create_task(post(self.port, f"/api/tables/{table['key']}/play", fields))
        heard = await asyncio.gather(anext(self.streams[0]), anext(self.streams[1]), sent)
        self.tables = [heard[0][1], heard[1][1]]
        assert self.tables[1 - seat]["log"][-1]["move"] == move
        return float(heard[:2][1 - seat][0] - start)

    async def play(self, end: float, think: float) -> list[float]:
        """Moves at random moments, `think` seconds apart on average."""
        times = []
        while (due := time.perf_counter() + self.rng.expovariate(1 / think)) < end:
            await asyncio.sleep(due - time.perf_counter())
            times.append(await self.move())
        return times


def report(title: str, times: list[float]) -> None:
    median, high, most = 1000 * np.percentile(times, [50, 99, 100])
    print(f"{title}: {len(times)} moves, median {median:.1f} ms, 99% {high:.1f}, most {most:.1f}")


async def measure(port: int, server: psutil.Process, arguments: argparse.Namespace) -> None:
    matches = [Match(port, seed) for seed in range(arguments.tables)]
    # The games stand at every stage, since the largest events come late in the first phase.
    for number, match in enumerate(matches):
        await match.begin(number % 56)
    before = sum(server.cpu_times()[:2])
    own = time.process_time()
    end = time.perf_counter() + arguments.seconds
    played = await asyncio.gather(*(match.play(end, arguments.think) for match in matches))
    times = [seconds for each in played for seconds in each]
    report(f"{len(matches)} tables, {arguments.think:g} s between moves", times)
    work = 1000 * (sum(server.cpu_times()[:2]) - before) / len(times)
    print(f"the server: {work:.1f} ms of work a move, {server.memory_info().rss / 1e6:.0f} MB")
    # One process stands in for all screens, so its own queue counts against the server.
    print(f"the screens: {1000 * (time.process_time() - own) / len(times):.1f} ms of work a move")
    report("all at one moment", await asyncio.gather(*(match.move() for match in matches)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--think", type=float, default=1.0, help="mean seconds between moves")
    # Long enough for games to end and begin, and for 30 moves to lie beyond the 99th percentile.
    parser.add_argument("--seconds", type=float, default=30.0)
    arguments = parser.parse_args()
    # The temporary folder of the system may be in memory, where storing costs nothing.
    with tempfile.TemporaryDirectory(dir=".") as folder:
        flags = ["--port=0", "--no-browser", f"--store={Path(folder, 'games.sqlite')}"]
        command = [sys.executable, "-m", "colorcore", "play", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                [port] = re.findall(r":(\d+)/", server.stdout.readline())
                asyncio.run(measure(int(port), psutil.Process(server.pid), arguments))
            finally:
                server.kill()


if __name__ == "__main__":
    main()
