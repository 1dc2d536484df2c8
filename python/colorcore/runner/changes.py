"""Whether a folder's games are those of the bots at hand: by their digests, and by a replay."""

import hashlib
import os
import sys
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from importlib.util import find_spec
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from colorcore import _native
from colorcore.runner.copying import INSTALLED, package_of
from colorcore.runner.digest import Digester
from colorcore.runner.entrant import Entrant
from colorcore.runner.run import Options, Run
from colorcore.runner.series import Decision, RunningGame, Series

# For each move its action id, followed by the policy and the value if those are stored.
Answers = Sequence[Sequence[float]]
# A game's number, and a function that reads it.
StoredGame = tuple[int, Callable[[], Answers]]
# By bot, each stored answer beside today's.
Replayed = dict[int, list[tuple[Sequence[float], Sequence[float]]]]

# How many of its first games a bot replays, and as many of its last, if its digest has changed.
_GAMES = 4
# Fewer moves than this may differ by chance, though a second replay repeats the first.
_NOISE = 4
_MAX_FILE = 2**30


class Version:
    """What a folder keeps of a bot: its digest, and those of the files that it names."""

    def __init__(self, entrant: Entrant) -> None:
        digester = Digester(entrant.packages)
        own = digester.digest(entrant.bot)
        # The classes of a script are the same when it is imported, so modules' names are left out.
        variables = digester.of_variables(follow_imports=False).items()
        parts = own, sorted((name, digest) for (_, name), digest in variables)
        self.digest = hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
        # Whether a function has run its imports yet must make no difference, so their files count.
        for package in {*map(package_of, digester.imports)} - sys.stdlib_module_names:
            with suppress(ImportError, ValueError):
                if not INSTALLED.search(origin := str(getattr(find_spec(package), "origin", ""))):
                    digester.strings.add(origin)
        self._files = sorted(filter(os.path.isfile, digester.strings))

    def stored(self) -> dict[str, Any]:
        files = {name: _start(name) for name in self._files}
        return {"digest": self.digest, "files": files}

    def matches(self, stored: Any) -> bool:
        """A file that has only grown is taken for a log, unless it is Python."""
        with suppress(AttributeError, LookupError, TypeError):
            sizes = {name: old[0] for name, old in stored["files"].items() if name[-3:] != ".py"}
            files = {name: _start(name, sizes.get(name, _MAX_FILE)) for name in self._files}
            return self.digest == str(stored["digest"]) and files.items() >= stored["files"].items()
        return False


def _start(name: str, size: int = _MAX_FILE) -> list[Any]:
    """The length and the checksum of a file's first `size` bytes."""
    with suppress(OSError), Path(name).open("rb") as file:
        size = min(size, Path(name).stat().st_size)
        blocks = (file.read(min(2**20, size - at)) for at in range(0, size, 2**20))
        return [size, reduce(lambda checksum, block: zlib.crc32(block, checksum), blocks, 0)]
    return [0, 0]


def changed_bot(
    series: Series[Any], games: Iterable[StoredGame], differs: Mapping[int, bool], options: Options
) -> Entrant | None:
    """The first bot that did not play these games. `differs` says whose digests have changed.

    Such a bot has to repeat every answer. Any other may hold what no digest sees, or may not repeat
    at all: it has changed if it is far from the stored moves, and close to its own second replay.
    """
    first: dict[int, list[StoredGame]] = {bot: [] for bot in differs}
    last = {bot: deque[StoredGame](maxlen=_GAMES if differs[bot] else 1) for bot in differs}
    for game in games if differs else ():
        for bot in differs.keys() & {entrant.index for entrant in series.begin(game[0]).seated}:
            (last if len(first[bot]) == last[bot].maxlen else first)[bot].append(game)
    sample = {number: read() for bot in differs for number, read in [*first[bot], *last[bot]]}
    replay = _Replay(series.entrants, series.seed, series.rules, series, sample, set(differs))
    replayed = replay.run(options, again=False)
    for bot in differs:
        if differs[bot] and not all(starmap(_same, replayed[bot])):
            return series.entrants[bot]
    far = {bot: sum(old[0] != new[0] for old, new in replayed[bot]) for bot in differs}
    replay.bots = {bot for bot in differs if far[bot] >= _NOISE}
    for bot, pairs in replay.run(options, again=True).items() if replay.bots else ():
        unsteady = sum(a[0] != b[0] for (_, a), (_, b) in zip(pairs, replayed[bot], strict=True))
        if far[bot] >= _NOISE * (1 + unsteady):
            return series.entrants[bot]
    return None


def _same(stored: Sequence[float], today: Sequence[float]) -> bool:
    return np.allclose(stored[: len(today)], today[: len(stored)], 0, 1e-4, equal_nan=True)


@dataclass(eq=False)
class _Replay(Series[Replayed]):
    """Stored games, in one task. Only the `bots` are asked, and the stored moves are played."""

    series: Series[Any]
    games: Mapping[int, Answers]
    bots: set[int]

    def begin(self, number: int) -> RunningGame:
        running = self.series.begin(number)
        vars(running)["answers"] = defaultdict(list)
        running.after_move = self._take_back
        self._play_on(running)
        return running

    def _take_back(self, running: Any, decision: Decision | None) -> None:
        *before, action = _native.played(running.game)
        running.game.undo()
        stored = self.games[running.number][len(before)]
        targets = [*decision.policy, decision.value] if decision else []
        running.answers[running.mover.index].append((stored, [action, *targets]))
        running.game.play(int(stored[0]))
        self._play_on(running)

    def _play_on(self, running: RunningGame) -> None:
        while not running.game.is_over and running.mover.index not in self.bots:
            running.game.play(int(self.games[running.number][len(running.game.history)][0]))

    def result(self, running: Any) -> Any:
        return running.answers

    def run(self, options: Options, *, again: bool) -> Replayed:
        """A second replay changes what a bot may depend on: the order, company and process."""
        self.plan(1 if again else self.series.in_step, 1, 1)
        self.task_sizes = len(self.games), len(self.games)
        self.needs_process |= again
        found: dict[int, Replayed] = {}
        numbers = sorted(self.games, reverse=again)
        Run(self, iter(numbers), found.__setitem__, len(numbers)).play(replace(options, workers=1))
        return {bot: [pair for n in self.games for pair in found[n][bot]] for bot in self.bots}
