"""Training data from a bot's games against itself."""

import os
import random
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np

from colorcore import _native
from colorcore.base import checks
from colorcore.base.public import public
from colorcore.base.seeds import derive
from colorcore.bots import Bot
from colorcore.data import shards
from colorcore.data.shards import Rows, ShardFolder
from colorcore.engine.game import Game, View
from colorcore.engine.rules import Rules, checked_players
from colorcore.runner.entrant import Entrant
from colorcore.runner.folder import holding
from colorcore.runner.run import Executor, Options, Run
from colorcore.runner.series import Decision, RunningGame, Series

# As many as shards with six-digit numbers hold, so that their names sort in order.
MAX_GAMES = 32_000_000


@public("colorcore")
def selfplay(
    bot: Bot,
    games: SupportsIndex,
    path: str | os.PathLike[str],
    *,
    players: SupportsIndex = 2,
    rules: Rules | None = None,
    seed: SupportsIndex | None = None,
    temperature: SupportsFloat = 1.0,
    executor: Executor | None = None,
    workers: SupportsIndex | None = None,
    move_seconds: SupportsFloat | None = None,
    parallel_games: SupportsIndex = 1,
    allow_changed_bots: bool = False,
) -> list[Path]:
    """Writes a bot's games against itself into a folder, and returns the paths of the shards.

    If the bot has `analyze(view)`, that is called in place of `choose`. Its result needs integer
    `actions` and `visits`, and may have a `policy` and a `value`, like an `Analysis`. Any other bot
    gives one visit to its choice.

    Args:
        bot: Plays every seat.
        games: How many games the folder should have. A larger number extends a run.
        path: The folder. The same call goes on with a run that was stopped.
        players: 2 to 4.
        rules: Another removal rule or mix of tiles.
        seed: Seeds the deals and the bot. With `None`, a folder keeps its stored seed.
        temperature: Moves are drawn in proportion to `visits ** (1 / temperature)`. At 0, the most
            visited is played.
        executor: Your own workers, as in `concurrent.futures`. The default is this machine's cores.
        workers: How many cores to use, or how many tasks an executor gets at once.
        move_seconds: A bot that takes longer for an action raises `BotError`.
        parallel_games: How many games a worker plays in step, for a bot with `analyze_many`.
        allow_changed_bots: Goes on in `path` even if a bot's code or weights have changed.

    Examples:
        >>> shards = cc.selfplay(cc.bots.GreedyBot(), 2, "data", seed=1)
        >>> [shard.name for shard in shards]
        ['shard-000000.npz']
    """
    games = checks.integer("games", games, 1, MAX_GAMES)
    players = checked_players(players, rules)
    temperature = checks.real("temperature", temperature)
    options = Options.checked(executor, workers, move_seconds, parallel_games, allow_changed_bots)
    entrant = Entrant(bot, 0, options.move_seconds)
    series = _Episodes([entrant], checks.seed(seed), rules, players, temperature)
    series.plan(options.parallel_games, 1, 8)
    folder = ShardFolder(path)
    size = shards.GAMES_PER_SHARD
    with holding(folder.root):
        if games < (stored := folder.stored().get("games", 0)):
            raise folder.refusal("games", stored, games)
        settings: Any = {"bot": entrant.description, "games": games, "games_per_shard": size}
        settings |= {"players": players, "seed": seed, "temperature": temperature}
        with folder.running(settings, series, options):
            writer = _ShardWriter(folder, games)
            Run(series, writer.missing(), writer.add, games, writer.stored).play(options)
    return [folder.path / shards.name(n) for n in range(-(-games // size))]


@dataclass(eq=False)
class _Episode(RunningGame):
    """A game with each decision written down."""

    temperature: float
    generator: random.Random
    decisions: list[tuple[View, Decision]] = field(default_factory=list)

    def wants_analysis(self, bot: Any) -> bool:
        return hasattr(bot, "analyze")

    def pick(self, decision: Decision) -> int:
        if self.temperature == 0:
            return super().pick(decision)
        # Few of hundreds of actions have any visits.
        (tried,) = decision.visits.nonzero()
        counts = decision.visits[tried].tolist()
        most = max(counts)
        totals = list(accumulate((count / most) ** (1 / self.temperature) for count in counts))
        return int(tried[bisect(totals, self.generator.random() * totals[-1])])

    def take(self, view: View, answer: Any, *, is_analysis: bool) -> Decision:
        if (decision := super().take(view, answer, is_analysis=is_analysis)) is None:
            legal = np.array(view.legal_actions(), np.int32)
            chosen = legal == _native.played(self.game)[-1]
            decision = Decision(legal, chosen.astype(np.int32), chosen.astype(np.float32))
        self.decisions.append((view, decision))
        return decision


@dataclass(eq=False)
class _Episodes(Series[Rows]):
    players: int
    temperature: float

    def begin(self, number: int) -> _Episode:
        deal = shards.deal_of(self.seed, number)
        game = Game(self.players, seed=deal, rules=self.rules)
        seeds = [derive(deal, "seat", seat) for seat in range(self.players)]
        generator = random.Random(derive(deal, "temperature", 0))
        seated = [self.entrants[0]] * self.players
        return _Episode(number, game, seated, seeds, self.temperature, generator)

    def result(self, running: Any) -> Rows:
        views, decisions = zip(*running.decisions, strict=True)
        actions, visits, policies, values = zip(*decisions, strict=True)
        movers = [view.player for view in views]
        from_mover = np.add.outer(movers, range(self.players)) % self.players
        return {
            "observations": np.stack([view.observation() for view in views]),
            "counts": np.array([*map(len, actions)]),
            "actions": np.concatenate(actions),
            "visits": np.concatenate(visits),
            "played": np.array(_native.played(running.game), np.int32),
            "rewards": np.array(_native.rewards(running.game), np.float32)[from_mover],
            "scores": np.array(running.game.scores, np.int32)[from_mover],
            "player": np.array(movers, np.int32),
            "game": np.full(len(movers), running.number, np.int64),
            "deal": np.full(len(movers), shards.deal_of(self.seed, running.number), np.uint64),
            "policy": np.concatenate(policies),
            "value": np.array(values, np.float32),
        }


class _ShardWriter:
    """Keeps each game until the rest of its shard has come."""

    def __init__(self, folder: ShardFolder, games: int) -> None:
        self._folder = folder
        self._games = games
        self._size = shards.GAMES_PER_SHARD
        self._waiting: defaultdict[int, dict[int, Rows]] = defaultdict(dict)
        present = [shard for shard in folder.shards() if shard.number * self._size < games]
        self._counts = {shard.number: folder.count(shard) for shard in present}
        self.stored = sum(self._counts.values())

    def _lacks(self, shard: int) -> range:
        first = shard * self._size
        return range(first + self._counts.get(shard, 0), min(first + self._size, self._games))

    def missing(self) -> Iterator[int]:
        return chain.from_iterable(map(self._lacks, range(-(-self._games // self._size))))

    def add(self, game: int, rows: Rows) -> None:
        number = game // self._size
        self._waiting[number][game] = rows
        if len(self._waiting[number]) == len(self._lacks(number)):
            # Where the file system has no locks, another run may have taken the folder.
            self._folder.check()
            shard = self._folder.shard(number)
            parts = [shard.read()] if self._counts.get(number) else []
            shard.write([*parts, *map(self._waiting.pop(number).__getitem__, self._lacks(number))])
