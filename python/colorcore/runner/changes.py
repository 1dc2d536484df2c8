"""Whether a folder's games are those of the bots at hand: by their digests, and by a replay."""

import hashlib
import os
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from colorcore import _native
from colorcore.engine.game import View
from colorcore.runner.copying import INSTALLED, package_of
from colorcore.runner.digest import Digester
from colorcore.runner.entrant import Entrant
from colorcore.runner.run import Options, run
from colorcore.runner.series import Decision, RunningGame, Series

# For each move its action id, followed by the policy and the value if those are stored.
Answers = Sequence[Sequence[float]]
# A game's number, and a function that reads it.
StoredGame = tuple[int, Callable[[], Answers]]
# By bot, each stored answer beside today's.
Replayed = dict[int, list[tuple[Sequence[float], Sequence[float]]]]

# How many of its first games a bot replays, and as many of its last, if its digest has changed.
_GAMES = 4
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
        self.has_built_in = digester.has_built_in
        # Whether a function has run its imports yet must make no difference, so their files count.
        for package in {*map(package_of, digester.imports)} - sys.stdlib_module_names:
            with suppress(ImportError, ValueError):
                if not INSTALLED.search(origin := str(getattr(find_spec(package), "origin", ""))):
                    digester.strings.add(origin)
        self._files = sorted(filter(os.path.isfile, digester.strings))

    def stored(self) -> dict[str, Any]:
        return {"digest": self.digest, "files": {name: _start(name) for name in self._files}}

    def matches(self, stored: Any) -> bool:
        """A file that has only grown is taken for a log, unless it is Python."""
        with suppress(AttributeError, LookupError, TypeError):
            sizes = {name: old[0] for name, old in stored["files"].items() if name[-3:] != ".py"}
            named = stored["files"].keys() & self._files
            files = {name: _start(name, sizes.get(name, _MAX_FILE)) for name in named}
            return bool(stored == {"digest": self.digest, "files": files})
        return False


def _start(name: str, size: int = _MAX_FILE) -> list[Any]:
    """The length and the digest of a file's first `size` bytes."""
    digest = hashlib.sha256()
    length = 0
    with suppress(OSError), Path(name).open("rb") as file:
        size = min(size, Path(name).stat().st_size)
        while block := file.read(min(size - length, 2**20)):
            digest.update(block)
            length += len(block)
    return [length, digest.hexdigest()[:32]]


def changed_bot(
    series: Series[Any], games: Iterable[StoredGame], differs: Mapping[int, bool], options: Options
) -> Entrant | None:
    """The first bot that did not play these games. `differs` says whose digests have changed.

    Such a bot has to repeat every answer. Any other may hold what no digest sees, or may not repeat
    at all: it has changed if it is far from the stored moves, and close to its own second replay.
    """
    first: defaultdict[int, list[StoredGame]] = defaultdict(list)
    last = {bot: deque[StoredGame](maxlen=_GAMES if differs[bot] else 1) for bot in differs}
    for game in games if differs else ():
        for bot in differs.keys() & {entrant.index for entrant in series.seated(game[0])}:
            (last if len(first[bot]) == last[bot].maxlen else first)[bot].append(game)
    sample = {number: read() for bot in differs for number, read in [*first[bot], *last[bot]]}
    replayed = _replay(series, sample, set(differs), options, again=False)
    for bot, pairs in replayed.items():
        if differs[bot] and not all(map(_same, pairs)):
            return series.entrants[bot]
    far = {bot: sum(old[0] != new[0] for old, new in pairs) for bot, pairs in replayed.items()}
    if suspects := {bot for bot in far if far[bot] >= 4}:
        for bot, pairs in _replay(series, sample, suspects, options, again=True).items():
            both = zip(pairs, replayed[bot], strict=True)
            if far[bot] >= 4 + 4 * sum(one[1][0] != other[1][0] for one, other in both):
                return series.entrants[bot]
    return None


def _same(answers: Sequence[Sequence[float]]) -> bool:
    stored, today = zip(*zip(*answers, strict=False), strict=True)
    return np.allclose(stored, today, rtol=0, atol=1e-4, equal_nan=True)


@dataclass(eq=False)
class _Replay(Series[Replayed]):
    """Stored games, in one task. Only the `bots` are asked, and the stored moves are played."""

    series: Series[Any]
    games: Mapping[int, Answers]
    bots: set[int]

    def begin(self, number: int) -> RunningGame:
        own = self.series.begin(number)
        stored = self.games[number]
        return _ReplayedGame(number, own.game, own.seated, own.seeds, own, stored, self.bots)

    def result(self, running: Any) -> Replayed:
        return dict(running.answers)


def _replay(
    series: Series[Any], games: Mapping[int, Answers], bots: set[int], options: Options, again: bool
) -> Replayed:
    """A second replay changes what a bot may depend on: the order, the company and the process."""
    numbers = sorted(n for n in games if any(each.index in bots for each in series.seated(n)))
    replay = _Replay(series.entrants, series.seed, series.rules, series, games, bots)
    replay.plan(1 if again else series.in_step, 1, 1)
    replay.task_sizes = len(numbers), len(numbers)
    replay.needs_process |= again
    found: dict[int, Replayed] = {}
    order = numbers[::-1] if again else numbers
    run(replay, order, found.__setitem__, replace(options, workers=1), total=len(numbers))
    return {bot: [pair for n in numbers for pair in found[n].get(bot, [])] for bot in sorted(bots)}


@dataclass(eq=False)
class _ReplayedGame(RunningGame):
    original: RunningGame
    stored: Answers
    bots: set[int]
    answers: Replayed = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        while not self.game.is_over and self.mover.index not in self.bots:
            self.game.play(int(self.stored[len(self.game.history)][0]))

    def wants_analysis(self, bot: Any) -> bool:
        return self.original.wants_analysis(bot)

    def take(self, view: View, answer: Any, *, is_analysis: bool) -> Decision | None:
        decision = self.original.take(view, answer, is_analysis=is_analysis)
        *before, action = _native.played(self.game)
        self.game.undo()
        stored = self.stored[len(before)]
        targets = [*decision.policy, decision.value] if decision else []
        self.answers[self.mover.index].append((stored, [action, *targets]))
        self.game.play(int(stored[0]))
        self.__post_init__()
        return decision
