"""Many games, stepped in one call."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import arrays, checks, subclasses
from colorcore.base.errors import SetupError
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine import columns
from colorcore.engine.game import Game
from colorcore.engine.outcomes import BatchOutcomes
from colorcore.engine.results import BatchPreview, Step
from colorcore.engine.rules import Rules, rules_pair

# An agent's seat in each game, and each following seat's policy, or `None` if the caller moves.
Opponents: TypeAlias = tuple[NDArray[np.int64], list[str | None]]


@public("colorcore")
class GameBatch(Versioned):
    """`size` games, stepped together on native threads. A game that ends is dealt anew at once.

    Game `i`'s deals depend on `seed` and `i` alone. A player acts twice running, so read
    `current_players` rather than assume that seats alternate.
    """

    # Version 2 added the games that a batch was started from.
    _VERSION = 2
    _OWN = (
        "_size",
        "_players",
        "_rules",
        "_seed",
        "_threads",
        "_games",
        "_given",
        "_policy_calls",
        "_lock",
    )

    def __init__(
        self,
        size: SupportsIndex,
        players: SupportsIndex = 2,
        *,
        seed: SupportsIndex | None = None,
        rules: Rules | None = None,
        threads: SupportsIndex | None = None,
    ) -> None:
        self._size = checks.integer("size", size, 1, checks.MAX_GAMES)
        self._players = checks.players(players)
        self._rules = rules_pair(rules)
        self._seed = checks.seed(seed)
        self._threads = checks.threads(threads)
        arrays.check_memory(f"a batch of {size} games", self._size * _native.Batch.GAME_BYTES)
        self._games = _native.Batch(
            self._size, self._players, self._rules, self._seed, self._threads
        )
        self._policy_calls = 0
        # Whether each row's first game was given rather than dealt.
        self._given = False
        # Imported here because `threading` would add 2 ms to `import colorcore`.
        from colorcore.base.locks import fork_safe_lock

        # Around every native call. Sparse results take two, and no thread may step in between.
        self._lock = fork_safe_lock()

    @classmethod
    def from_games(
        cls,
        games: Iterable[Game],
        *,
        seed: SupportsIndex | None = None,
        threads: SupportsIndex | None = None,
    ) -> Self:
        """A batch that starts from copies of these games, which have the same players and rules.

        They take the place of each row's first deal. One that is over is dealt anew at once.
        """
        if not isinstance(games, Sized):
            games = checks.items("games", games)
        if isinstance(games, (str, bytes, Mapping)) or not isinstance(games, Iterable):
            raise checks.wrong_type("games", "a sequence", games)
        batch = None
        for row, game in enumerate(games):
            if not isinstance(game, Game):
                raise checks.wrong_type("each entry of games", "a Game", game)
            if batch is None:
                batch = cls(len(games), game.players, seed=seed, rules=game.rules, threads=threads)
            batch._games.start_from(row, game)
        if batch is None:
            raise SetupError("a batch needs at least one game")
        batch._given = True
        return batch

    def __len__(self) -> int:
        return self._size

    @property
    def players(self) -> int:
        """The number of players in each game."""
        return self._players

    @property
    def current_players(self) -> NDArray[np.int64]:
        """Each game's player to move."""
        out = arrays.empty((self._size,), np.int64)
        with self._lock:
            self._games.current_players(out)
        return out

    def observations(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """Each game as its player to move sees it."""
        return self._observations(out, None)

    def _observations(
        self, out: NDArray[np.float32] | None, seats: NDArray[np.int64] | None
    ) -> NDArray[np.float32]:
        out = arrays.output(out, (self._size, *_native.OBSERVATION_SHAPE), np.float32)
        with self._lock:
            self._games.observe(out, seats)
        return out

    def action_masks(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """For each game and id, whether it is legal."""
        out = arrays.output(out, (self._size, _native.NUM_ACTIONS), np.bool_)
        with self._lock:
            self._games.write_masks(out.view(np.uint8))
        return out

    def _offsets(self) -> NDArray[np.int64]:
        offsets = np.zeros(self._size + 1, np.int64)
        self._games.count_actions(offsets[1:])
        return np.cumsum(offsets, out=offsets)

    def legal_actions(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """`(ids, offsets)`: game `i`'s legal ids are `ids[offsets[i]:offsets[i + 1]]`."""
        with self._lock:
            offsets = self._offsets()
            ids = arrays.empty((int(offsets[-1]),), np.int64)
            self._games.list_actions(offsets, ids)
        return ids, offsets

    def preview(self) -> BatchPreview:
        """What each legal action would do, in the order of `legal_actions()`."""
        with self._lock:
            offsets = self._offsets()
            count = int(offsets[-1])
            arrays.check_memory(f"a preview of {count} actions", 18 * count)
            ids = arrays.empty((count,), np.int64)
            sizes, points = arrays.empty((count, 4), np.int16), arrays.empty((count,), np.int16)
            self._games.preview(offsets, ids, sizes, points)
        return BatchPreview(ids, sizes, points, offsets)

    def outcomes(self, *, grouped: bool = True) -> BatchOutcomes:
        """Each game's legal actions in groups, with features from what its mover sees."""
        grouped = checks.flag("grouped", grouped)
        with self._lock:
            # The core and the result each hold a group for every action, and some 20 rows a game.
            count = int(self._offsets()[-1])
            rows = min(count, 20 * self._size) if grouped else count
            size = 2 * (8 * count + (4 * _native.NUM_FEATURES + 20) * rows)
            arrays.check_memory(f"the outcomes of {count} actions", size)
            _native.check_memory(size)
            found, groups, lengths = self._games.outcomes(grouped)
        actions, sizes, points, counts, features = found
        sizes, features = sizes.reshape(-1, 4), features.reshape(-1, _native.NUM_FEATURES)
        offsets = np.concatenate([[0], lengths.cumsum()])
        return BatchOutcomes(actions, sizes, points, counts, features, groups, offsets)

    def _write_padded_groups(self, features: NDArray[np.float32]) -> NDArray[np.int64]:
        ids = arrays.empty((self._size, _native.NUM_SLOTS), np.int64)
        with self._lock:
            self._games.write_padded_groups(features, ids)
        return ids

    def policy_actions(self, policy: str = "random") -> NDArray[np.int64]:
        """One action for each game, by the rollout policy `"random"`, `"greedy"` or `"net"`."""
        policy = checks.word("policy", policy, checks.POLICIES)
        out = arrays.empty((self._size,), np.int64)
        with self._lock:
            self._games.choose(policy, self._policy_calls, out)
            self._policy_calls += 1
        return out

    def step(self, actions: ArrayLike, *, where: ArrayLike | None = None) -> Step:
        """Plays an action in each game, or in those that `where` picks; other entries are ignored.

        One illegal action refuses the whole call and names its row.
        """
        return self._step(
            columns.action_ids(actions, self._size), columns.picked(where, self._size), None
        )

    def _step(
        self, ids: NDArray[np.int64], picked: NDArray[np.bool_], opponents: Opponents | None
    ) -> Step:
        """With `opponents`, they answer, and a game that ends stays until it is reset."""
        seats = (self._size, self._players)
        rewards, scores = arrays.empty(seats, np.float32), arrays.empty(seats, np.int32)
        done = np.zeros(self._size, np.bool_)
        with self._lock:
            self._games.step(ids, picked, opponents, self._policy_calls, (rewards, scores, done))
            self._policy_calls += opponents is not None
        return Step(rewards, scores, done)

    def _allows(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        legal = np.zeros(self._size, np.bool_)
        with self._lock:
            self._games.allows(ids, legal)
        return legal

    def reset(self, where: ArrayLike | None = None) -> None:
        """Deals every game anew, or those that `where` picks."""
        picked = columns.picked(where, self._size)
        with self._lock:
            self._games.reset(picked)

    def __getitem__(self, index: SupportsIndex) -> Game:
        """A copy of one game."""
        row = checks.index("a batch's index", index)
        if not -self._size <= row < self._size:
            raise IndexError(f"a batch of {self._size} games has no row {checks.shown(row)}")
        with self._lock:
            return self._games.game(row % self._size)

    def __iter__(self) -> Iterator[Game]:
        return map(self.__getitem__, range(self._size))

    def _state(self) -> State:
        with self._lock:
            progress = self._games.progress()
            # A given game cannot be dealt again, so it is stored whole.
            given = {
                row: self[row] for row, (deal, _) in enumerate(progress) if self._given and not deal
            }
            return {
                "players": self._players,
                "rules": self._rules,
                "seed": self._seed,
                "threads": self._threads,
                "policy_calls": self._policy_calls,
                "progress": [(0, []) if row in given else one for row, one in enumerate(progress)],
                "given": given,
            }

    def __setstate__(self, pickled: Any) -> None:
        # The first two releases pickled the state itself, with what a subclass adds inside it.
        if isinstance(pickled, dict) and {"version", "policy_calls", "progress"} <= pickled.keys():
            self._restore(pickled, pickled["version"])
            subclasses.restore(self, pickled.get("added"))
        else:
            super().__setstate__(pickled)

    def _restore(self, state: State, version: int) -> None:
        GameBatch.__init__(
            self,
            len(state["progress"]),
            state["players"],
            seed=state["seed"],
            rules=Rules(*state["rules"]),
            threads=state["threads"],
        )
        self._games.restore(state["progress"])
        self._policy_calls = state["policy_calls"]
        for row, game in state.get("given", {}).items():
            self._games.start_from(row, game)
            self._given = True

    def __repr__(self) -> str:
        return f"<GameBatch: {self._size} games of {self._players} players>"
