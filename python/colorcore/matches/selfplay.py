"""Training data from a bot's games against itself."""

import os
from collections import defaultdict
from itertools import chain
from typing import TYPE_CHECKING, SupportsIndex

from colorcore.base import checks
from colorcore.bots import Bot
from colorcore.engine.rules import Rules, checked_players, rules_pair

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from pathlib import Path

# As many as shards with six-digit numbers hold, so that their names sort in order.
MAX_GAMES = 32_000_000


def selfplay(
    bot: Bot,
    games: int,
    path: str | os.PathLike[str],
    *,
    players: int = 2,
    rules: Rules | None = None,
    seed: SupportsIndex | None = None,
    temperature: float = 1.0,
    executor: "Executor | None" = None,
) -> "list[Path]":
    """Writes `games` games of `bot` against itself into the folder `path`, and lists the shards.

    Moves are drawn in proportion to `visits ** (1 / temperature)`, from the bot's `analyze`; a bot
    without one gives one visit to its choice. The same call resumes a run that was stopped, with
    the stored seed if `seed` is `None`. The data does not depend on `executor`.
    """
    # Here, so that `import colorcore` does not pay for progress bars, executors and archives.
    from colorcore.matches import running, shards
    from colorcore.matches.entrant import Entrant
    from colorcore.matches.episodes import Episodes

    games, players = checks.integer("games", games, 1, MAX_GAMES), checked_players(players, rules)
    temperature = checks.real("temperature", temperature)
    running.check_executor(executor)
    entrant, folder = Entrant(bot), shards.Folder(path)
    stored = folder.settings()
    seed = checks.seed(stored["seed"] if stored and seed is None else seed)
    removal, tiles = rules_pair(rules)
    size = shards.GAMES_PER_SHARD
    settings = {
        "bot": entrant.description,
        "games": games,
        "games_per_shard": size,
        "players": players,
        "rules": {"removal": removal, **({"tiles": tiles} if tiles else {})},
        "seed": seed,
        "temperature": temperature,
    }
    if stored:
        folder.check(settings)
    else:
        folder.begin(settings)

    contents = [range(first, min(first + size, games)) for first in range(0, games, size)]
    episodes = Episodes(entrant, players, rules, seed, temperature)
    arrived: defaultdict[int, dict[int, shards.Rows]] = defaultdict(dict)

    def take(number: int, rows: shards.Rows) -> None:
        shard = number // size
        arrived[shard][number] = rows
        if len(arrived[shard]) == len(contents[shard]):
            # Another run that began at the same moment may have taken the folder.
            folder.check(settings)
            whole = arrived.pop(shard)
            folder.write(shard, [whole[game] for game in contents[shard]])

    try:
        folder.remove_drafts()
        missing = [
            numbers
            for shard, numbers in enumerate(contents)
            if not folder.has(shard, numbers, episodes.deal(numbers[0]))
        ]
        running.run(
            episodes,
            chain.from_iterable(missing),
            take,
            executor,
            total=games,
            done=games - sum(map(len, missing)),
        )
    except BaseException:
        if not stored:
            folder.abandon(settings)
        raise
    return [folder.shard(shard) for shard in range(len(contents))]
