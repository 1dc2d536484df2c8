"""Many games, stepped in one call."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, overload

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
from colorcore.engine.policy import Policies, by_seat
from colorcore.engine.results import BatchPreview, Step
from colorcore.engine.rules import Rules, rules_pair

# An agent's seat in each game, and each following seat's policy, or `None` if the caller moves.
Opponents: TypeAlias = tuple[NDArray[np.int64], list[_native.Policy | None]]


def check_batch_fits(size: int) -> None:
    arrays.check_memory(f"a batch of {size} games", size * _native.Batch.GAME_BYTES)


@public("colorcore")
class GameBatch(Versioned):
    """Many games, stepped together on native threads.

    `len(batch)` is its size, and `batch[i]` or iterating gives copies of its games. It can be
    copied or pickled in mid-game. Threads may share it: their calls take turns. If Ctrl-C stops a
    call, no game has moved.

    A player acts twice running, so read `current_players` rather than assume that seats alternate.
    Wherever `where` is taken, it is a `bool` array that picks games.

    Args:
        size: How many games.
        players: 2 to 4.
        seed: Each deal of game `i` depends only on this, on `i` and on the number of the deal.
        rules: Another removal rule or mix of tiles.
        threads: The most threads to use. No result depends on it.
        autoreset: Whether a game that ends is dealt anew at once. Otherwise it stays finished, and
            the rows can be the nodes of a search tree, through `take` and `put`.

    Examples:
        >>> batch = cc.GameBatch(8, seed=7)
        >>> step = batch.step(batch.policy_actions("greedy"))
        >>> step.rewards.shape, batch.observations().shape
        ((8, 2), (8, 43, 24))
    """

    # Version 2 added the games that a batch was given, and version 3 `autoreset` and `takes`.
    _VERSION = 3
    _OWN = ("_games", "_size", "_players", "_policy_calls", "_takes", "_lock")

    def __init__(
        self,
        size: SupportsIndex,
        players: SupportsIndex = 2,
        *,
        seed: SupportsIndex | None = None,
        rules: Rules | None = None,
        threads: SupportsIndex | None = None,
        autoreset: bool = True,
    ) -> None:
        size = checks.integer("size", size, 1, checks.MAX_GAMES)
        settings = (
            checks.players(players),
            rules_pair(rules),
            checks.seed(seed),
            checks.threads(threads),
            checks.flag("autoreset", autoreset),
        )
        check_batch_fits(size)
        self._hold(_native.Batch(size, *settings))

    def _hold(self, games: _native.Batch) -> None:
        # Imported here because `threading` would add 2 ms to `import colorcore`.
        from colorcore.base.locks import fork_safe_lock

        self._games = games
        self._size, self._players = games.shape()
        # Each of these calls draws from a generator of its own.
        self._policy_calls = self._takes = 0
        # Around every native call. Sparse results take two, and no thread may step in between.
        self._lock = fork_safe_lock()

    @staticmethod
    def _of(games: _native.Batch) -> "GameBatch":
        batch = object.__new__(GameBatch)
        batch._hold(games)
        return batch

    @classmethod
    def from_games(
        cls,
        games: Iterable[Game],
        *,
        seed: SupportsIndex | None = None,
        threads: SupportsIndex | None = None,
        autoreset: bool = True,
    ) -> Self:
        """A batch that starts from copies of these games, which have the same players and rules.

        They take the place of each row's first deal. With `autoreset`, one that is over is dealt
        anew at once.
        """
        if not isinstance(games, Sized):
            games = checks.items("games", games)
        if isinstance(games, (str, bytes, Mapping)) or not isinstance(games, Iterable):
            raise checks.wrong_type("games", "a sequence", games)
        # A subclass's `__init__` need not know `autoreset`.
        more = {} if checks.flag("autoreset", autoreset) else {"autoreset": False}
        batch = None
        for row, game in enumerate(games):
            if not isinstance(game, Game):
                raise checks.wrong_type("each entry of games", "a Game", game)
            if batch is None:
                batch = cls(
                    len(games), game.players, seed=seed, rules=game.rules, threads=threads, **more
                )
            batch._games.start_from(row, game)
        if batch is None:
            raise SetupError("a batch needs at least one game")
        return batch

    def take(self, rows: ArrayLike) -> "GameBatch":
        """A new batch of copies of these rows, which may repeat.

        A copy has its game's draws to come, as `Game.copy` gives them; `samples` draws them anew.
        The new batch has this one's settings, but a seed of its own, which follows from this one's.
        """
        indices = columns.rows(rows, self._size)
        check_batch_fits(len(indices))
        with self._lock:
            games = self._games.take(indices, self._takes)
            self._takes += 1
        return GameBatch._of(games)

    def put(self, rows: ArrayLike, other: "GameBatch") -> None:
        """Overwrites `rows[i]` with a copy of `other[i]`. A row that repeats gets the last."""
        indices = columns.rows(rows, self._size)
        if not isinstance(other, GameBatch):
            raise checks.wrong_type("other", "a GameBatch", other)
        check_batch_fits(other._size)
        # Through a copy, since a thread that held both locks could block another, or a fork.
        with other._lock:
            games = other._games.take(np.arange(other._size, dtype=np.uintp), 0)
        with self._lock:
            self._games.put(indices, games)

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

    @property
    def scores(self) -> NDArray[np.int32]:
        """Each game's points by seat (size, players)."""
        out = arrays.empty((self._size, self._players), np.int32)
        with self._lock:
            self._games.scores(out)
        return out

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """Whether each game has ended. With `autoreset`, none has."""
        out = np.zeros(self._size, np.bool_)
        with self._lock:
            self._games.is_over(out)
        return out

    def keys(self) -> NDArray[np.uint64]:
        """Each game's `key()`."""
        out = arrays.empty((self._size,), np.uint64)
        with self._lock:
            self._games.keys(out)
        return out

    @overload
    def observations(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]: ...
    @overload
    def observations(self, out: NDArray[np.float16]) -> NDArray[np.float16]: ...
    def observations(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Each game as its player to move sees it.

        `out` may be `float32` or `float16`, which holds every value exactly in half the bytes.
        """
        if not (isinstance(out, np.ndarray) and out.dtype == np.float16):
            return self._observations(out, None)
        out = arrays.output(out, (self._size, *_native.OBSERVATION_SHAPE), np.float16)
        with self._lock:
            self._games.observe_halves(out.view(np.uint16))
        return out

    def _observations(
        self, out: NDArray[np.float32] | None, seats: NDArray[np.int64] | None
    ) -> NDArray[np.float32]:
        out = arrays.output(out, (self._size, *_native.OBSERVATION_SHAPE), np.float32)
        with self._lock:
            self._games.observe(out, seats)
        return out

    @overload
    def action_masks(
        self, out: NDArray[np.bool_] | None = None, *, packed: Literal[False] = False
    ) -> NDArray[np.bool_]: ...
    @overload
    def action_masks(
        self, out: NDArray[np.uint8] | None = None, *, packed: Literal[True]
    ) -> NDArray[np.uint8]: ...
    @overload
    def action_masks(self, out: NDArray[Any] | None = None, *, packed: bool) -> NDArray[Any]: ...
    def action_masks(
        self, out: NDArray[Any] | None = None, *, packed: bool = False
    ) -> NDArray[Any]:
        """For each game and id, whether it is legal.

        If `packed`, it is `np.packbits(masks, axis=1, bitorder="little")`: `uint8` (size, 583).
        """
        if packed := checks.flag("packed", packed):
            out = arrays.output(out, (self._size, _native.NUM_ACTIONS // 8), np.uint8)
        else:
            out = arrays.output(out, (self._size, _native.NUM_ACTIONS), np.bool_)
        with self._lock:
            self._games.write_masks(out.view(np.uint8), packed)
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
            sizes = arrays.empty((count, 4), np.int16)
            points = arrays.empty((count,), np.int16)
            self._games.preview(offsets, ids, sizes, points)
        return BatchPreview(ids, sizes, points, offsets)

    def outcomes(
        self, *, grouped: bool = True, features: bool = True, where: ArrayLike | None = None
    ) -> BatchOutcomes:
        """Each game's legal actions in groups, with features from what its mover sees.

        Without `features`, that array has no column. A game that `where` leaves out has no rows.
        """
        grouped = checks.flag("grouped", grouped)
        features = checks.flag("features", features)
        picked = columns.picked(where, self._size)
        width = _native.NUM_FEATURES if features else 0
        with self._lock:
            rows, count = self._games.count_groups(grouped, picked)
            # The core and the result each hold the rows, and a group for every action.
            size = 2 * (8 * count + (4 * width + 20) * rows)
            arrays.check_memory(f"the outcomes of {count} actions", size)
            return self._games.outcomes(grouped, features, picked)

    def _write_padded_groups(self, features: NDArray[np.float32]) -> NDArray[np.int64]:
        ids = arrays.empty((self._size, _native.NUM_SLOTS), np.int64)
        with self._lock:
            self._games.write_padded_groups(features, ids)
        return ids

    def policy_actions(
        self, policy: Policies = "random", *, where: ArrayLike | None = None
    ) -> NDArray[np.int64]:
        """An action for each game, by a `Policy`, a name, or one of those for each seat.

        It is -1 for a game that is over, or that `where` leaves out.
        """
        picked = columns.picked(where, self._size)
        policies = by_seat(policy, self._players)
        out = arrays.empty((self._size,), np.int64)
        with self._lock:
            self._games.choose(policies, self._policy_calls, picked, out)
            self._policy_calls += 1
        return out

    def step(self, actions: ArrayLike, *, where: ArrayLike | None = None) -> Step:
        """Plays an action in each game, or in those that `where` picks; other entries are ignored.

        One illegal action refuses the whole call and names its row. A game that stays finished
        ignores its action, and gives its rewards and `done` again at every step.
        """
        return self._step(
            columns.action_ids(actions, self._size), columns.picked(where, self._size), None
        )

    def _step(
        self, ids: NDArray[np.int64], picked: NDArray[np.bool_], opponents: Opponents | None
    ) -> Step:
        """With `opponents`, they answer, and a game that ends stays until it is reset."""
        seats = (self._size, self._players)
        rewards = arrays.empty(seats, np.float32)
        scores = arrays.empty(seats, np.int32)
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
            rules, seed, threads, autoreset = self._games.settings()
            progress = self._games.progress()
            return {
                "players": self._players,
                "rules": rules,
                "seed": seed,
                "threads": threads,
                "autoreset": autoreset,
                "policy_calls": self._policy_calls,
                "takes": self._takes,
                "progress": [(deal, ids or []) for deal, ids in progress],
                # A given game cannot be dealt again, so it is stored whole.
                "given": {row: self[row] for row, (_, ids) in enumerate(progress) if ids is None},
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
            autoreset=state.get("autoreset", True),
        )
        self._games.restore(state["progress"])
        self._policy_calls = state["policy_calls"]
        self._takes = state.get("takes", 0)
        for row, game in state.get("given", {}).items():
            self._games.start_from(row, game)

    def __repr__(self) -> str:
        return f"<GameBatch: {self._size} games of {self._players} players>"
