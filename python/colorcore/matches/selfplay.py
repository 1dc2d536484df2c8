"""Training data from a bot's games against itself."""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from typing import SupportsIndex

import numpy as np

from colorcore.base import checks
from colorcore.base.errors import RecordError
from colorcore.base.public import public
from colorcore.bots import Bot
from colorcore.engine.rules import Rules, checked_players
from colorcore.matches import running, shards
from colorcore.matches.entrant import Entrant
from colorcore.matches.episodes import Episodes
from colorcore.matches.folder import Folder, holding, rules_setting
from colorcore.matches.reflection import Naming

# As many as shards with six-digit numbers hold, so that their names sort in order.
MAX_GAMES = 32_000_000
# Enough to tell one removal reading from the other.
_REPLAYED_GAMES = 4


@public("colorcore")
def selfplay(
    bot: Bot,
    games: int,
    path: str | os.PathLike[str],
    *,
    players: int = 2,
    rules: Rules | None = None,
    seed: SupportsIndex | None = None,
    temperature: float = 1.0,
    executor: Executor | None = None,
    workers: int | None = None,
    move_seconds: float | None = None,
    parallel_games: int = 1,
) -> list[Path]:
    """Writes `games` games of `bot` against itself into the folder `path`, and lists the shards.

    Moves are drawn in proportion to `visits ** (1 / temperature)`, from the bot's `analyze`; a bot
    without one gives one visit to its choice. The same call resumes a run that was stopped, with
    the stored seed if `seed` is `None`, and a larger `games` extends it. The data depends on
    neither `executor` nor `workers`. `move_seconds` and `parallel_games` are as in `arena`.
    """
    games, players = checks.integer("games", games, 1, MAX_GAMES), checked_players(players, rules)
    temperature = checks.real("temperature", temperature)
    means = running.Means.checked(executor, workers, move_seconds, parallel_games)
    entrant, folder = Entrant(bot, 0, means.move_seconds), shards.folder_at(path)
    given, size = checks.seed(seed), shards.GAMES_PER_SHARD
    with holding(folder.root):
        stored = folder.stored("bot")
        if stored and games < stored["games"]:
            raise folder.refusal("games", stored["games"], games)
        # A folder of the first release has shards without a seal, and knows less of its bot.
        old = stored is not None and stored["fingerprint"] is None
        run_seed = stored["seed"] if stored and seed is None else given
        settings = {
            "bot": Naming(first_release=old).describe(bot),
            "games": games,
            "games_per_shard": size,
            "players": players,
            "rules": rules_setting(rules),
            "seed": run_seed,
            "temperature": temperature,
        }
        episodes = Episodes(entrant, run_seed, means.parallel_games, players, rules, temperature)
        with folder.running(settings) as fingerprint:
            shelf = _Shelf(folder, fingerprint, games, episodes if old else None)

            def take(number: int, rows: shards.Rows) -> None:
                if shelf.add(number, rows):
                    # Where the file system has no locks, another run may have taken the folder.
                    folder.check(settings)
                    shelf.write(number // size)

            running.run(episodes, shelf.missing(), take, means, total=games, done=shelf.stored)
    return [folder.path / shards.name(shard) for shard in range(-(-games // size))]


class _Shelf:
    """A run's shards: which games they have, and those that wait for the rest of their shard."""

    def __init__(self, folder: Folder, fingerprint: str, games: int, old: Episodes | None) -> None:
        self._folder, self._fingerprint, self._games, self._old = folder, fingerprint, games, old
        self._size = shards.GAMES_PER_SHARD
        self._arrived: defaultdict[int, dict[int, shards.Rows]] = defaultdict(dict)
        present = [shard for shard in shards.numbers_in(folder) if shard * self._size < games]
        self._counts = {shard: self._count(shard) for shard in present}
        self.stored = sum(self._counts.values())

    def _lacks(self, shard: int) -> range:
        first = shard * self._size
        return range(first + self._counts.get(shard, 0), min(first + self._size, self._games))

    def missing(self) -> Iterator[int]:
        for shard in range(-(-self._games // self._size)):
            yield from self._lacks(shard)

    def add(self, number: int, rows: shards.Rows) -> bool:
        """Whether that completes its shard."""
        shard = number // self._size
        self._arrived[shard][number] = rows
        return len(self._arrived[shard]) == len(self._lacks(shard))

    def write(self, shard: int) -> None:
        arrived = self._arrived.pop(shard)
        parts = [arrived[number] for number in self._lacks(shard)]
        if self._counts.get(shard):
            parts.insert(0, shards.read((self._folder.root / shards.name(shard)).read_bytes()))
        shards.write(self._folder, shard, self._fingerprint, parts)

    def _count(self, shard: int) -> int:
        """The games in a shard. Another run's is refused, not overwritten."""
        file = self._folder.root / shards.name(shard)
        data = file.read_bytes()
        count = shards.sealed_games(data, shard, self._fingerprint)
        if not shards.is_sealed(data):
            # An archive ends with its index, so this is a copy that was cut short.
            if not zipfile.is_zipfile(io.BytesIO(data)):
                return 0
            if self._old:
                with suppress(ValueError, LookupError):
                    count = _replayed(shards.read(data), shard * self._size, self._old)
        if count is None or count > self._size:
            raise RecordError(
                f"{self._folder.path / file.name} is damaged, or is not of this run: "
                "move it away, and its games are played again"
            )
        return count


def _replayed(rows: shards.Rows, first: int, episodes: Episodes) -> int | None:
    """The games in a shard without a seal, if it begins as this run's deals and rules demand."""
    numbers = np.unique(rows["game"])
    for number in range(first, first + min(len(numbers), _REPLAYED_GAMES)):
        game, own = episodes.begin(number).game, rows["game"] == number
        for action, count in zip(rows["played"][own], rows["counts"][own], strict=True):
            if len(game.legal_actions()) != count:
                return None
            game.play(action)
        if not game.is_over:
            return None
    return len(numbers)
