"""Stored decisions as a network trains on them. Replaying a game gives what a shard leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base.errors import RecordError, SetupError
from colorcore.bots import Leaves
from colorcore.engine.game import Game, View
from colorcore.engine.rules import Rules, checked_players
from colorcore.engine.symmetry import recolor_rows
from colorcore.matches import shards
from colorcore.records.document import reading

Minibatch = dict[str, NDArray[Any]]

_READ = ("deal", "game", "played", "policy", "value", "rewards", "scores")
_BY_OUTCOME = ("actions", "sizes", "points", "counts", "features")
_SAMPLE_BYTES = 3600
_OUTCOME_BYTES = 4 * _native.NUM_FEATURES + 28


class Sample(NamedTuple):
    """One decision. It holds its view in place of the far larger observation."""

    view: View
    # Those of `_BY_OUTCOME`, and the policy.
    columns: tuple[NDArray[Any], ...]
    value: float
    rewards: list[float]
    scores: list[int]
    game: int
    move: int

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        return _SAMPLE_BYTES + _OUTCOME_BYTES * len(self.columns[0])


@dataclass(frozen=True)
class Shard:
    """A file, with what its run says of it."""

    file: Path
    number: int
    fingerprint: str | None
    players: int
    rules: Rules

    @classmethod
    def all_in(cls, path: object) -> list[Self]:
        folder = shards.folder_at(path)
        if (stored := folder.stored("players", "rules")) is None:
            raise SetupError(f"{folder.path} holds no self-play run")
        with reading(str(folder.path)):
            rules = Rules(**stored["rules"])
            run = stored["fingerprint"], checked_players(stored["players"], rules), rules
        return [cls(folder.root / shards.name(n), n, *run) for n in shards.numbers_in(folder)]

    def read(self, keys: Sequence[str]) -> shards.Rows:
        data = self.file.read_bytes()
        with reading(str(self.file)):
            if self.fingerprint and not shards.sealed_games(data, self.number, self.fingerprint):
                raise RecordError("it is damaged, or is not of this run")
            return shards.read(data, keys)

    def samples(self, grouped: bool) -> Iterator[Sample]:
        rows, by_outcome = self.read(_READ), attrgetter(*_BY_OUTCOME)
        keys = "game", "deal", "played", "counts", "value", "rewards", "scores"
        game, last, move, end = Game(), None, 0, 0
        with reading(f"{self.file} does not replay"):
            for number, deal, played, count, value, rewards, scores in zip(
                *(rows[key].tolist() for key in keys), strict=True
            ):
                if number != last:
                    game, last, move = Game(self.players, seed=deal, rules=self.rules), number, 0
                view = game.view(game.current_player)
                found = view.outcomes(grouped=grouped)
                if len(found.groups) != count:
                    raise RecordError(f"game {number} has other legal actions")
                game.play(played)
                policy = np.bincount(found.groups, rows["policy"][end : end + count])
                columns = *by_outcome(found), policy
                yield Sample(view, columns, value, rewards, scores, number, move)
                move, end = move + 1, end + count


def minibatch(samples: Sequence[Sample], orders: Sequence[int] | None) -> Minibatch:
    """`orders` says how to rename the colours of each."""
    views, columns, value, rewards, scores, game, move = zip(*samples, strict=True)
    observations = np.empty((len(views), *_native.OBSERVATION_SHAPE), np.float32)
    for view, row in zip(views, observations, strict=True):
        view.observation(row)
    offsets = np.cumsum([0, *(len(own[0]) for own in columns)])
    *by_outcome, policy = map(np.concatenate, zip(*columns, strict=True))
    leaves = Leaves(observations, offsets, *by_outcome)
    if orders is not None:
        recolor_rows(np.array(orders), observations, offsets, leaves.actions, leaves.sizes)
    batch = leaves.padded()
    batch["policy"] = np.zeros(batch["mask"].shape, np.float32)
    batch["policy"][batch["mask"]] = policy
    return batch | {
        "rewards": np.array(rewards, np.float32),
        "scores": np.array(scores, np.int32),
        "value": np.array(value, np.float32),
        "game": np.array(game, np.int64),
        "move": np.array(move, np.int64),
    }
