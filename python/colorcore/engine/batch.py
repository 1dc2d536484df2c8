"""Many games, stepped in one call."""

from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import arrays, checks
from colorcore.base.errors import RecordError, SetupError
from colorcore.engine.game import Game
from colorcore.engine.results import BatchPreview, Step
from colorcore.engine.rules import Rules, rules_pair

_PICKLE_VERSION = 1
# Any other attribute is a subclass's or the user's, and a copy keeps it.
_OWN = {"_size", "_players", "_rules", "_seed", "_threads", "_games", "_policy_calls", "_lock"}
_LARGEST_ID = 2**63 - 1


class GameBatch:
    """`size` games, stepped together on native threads. A game that ends is dealt anew at once.

    Game `i`'s deals depend on `seed` and `i` alone. A player acts twice running, so read
    `current_players` rather than assume that seats alternate.
    """

    def __init__(
        self,
        size: int,
        players: int = 2,
        *,
        seed: SupportsIndex | None = None,
        rules: Rules | None = None,
        threads: int | None = None,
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
        # Imported here because it would add 2 ms to `import colorcore`.
        import threading

        # Sparse results are counted and then filled in; no other thread may step in between.
        self._lock = threading.RLock()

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
        self._games.current_players(out)
        return out

    def observations(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """Each game as its player to move sees it."""
        out = arrays.output(out, (self._size, *_native.OBSERVATION_SHAPE), np.float32)
        self._games.observe(out)
        return out

    def action_masks(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """For each game and id, whether it is legal."""
        out = arrays.output(out, (self._size, _native.NUM_ACTIONS), np.bool_)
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

    def policy_actions(self, policy: str = "random") -> NDArray[np.int64]:
        """One action for each game, by the rollout policy `"random"` or `"greedy"`."""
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
        ids, picked = self._ids(actions), self._picked(where)
        seats = (self._size, self._players)
        rewards, scores = arrays.empty(seats, np.float32), arrays.empty(seats, np.int32)
        done = np.zeros(self._size, np.bool_)
        with self._lock:
            self._games.step(ids, picked, rewards, scores, done)
        return Step(rewards, scores, done)

    def reset(self, where: ArrayLike | None = None) -> None:
        """Deals every game anew, or those that `where` picks."""
        picked = self._picked(where)
        with self._lock:
            self._games.reset(picked)

    def _column(self, name: str, values: ArrayLike) -> NDArray[Any]:
        if isinstance(values, range) and values[self._size :]:
            # NumPy would try to spell out a range of any length.
            raise SetupError(f"{name} must have the shape ({self._size},), but is longer")
        try:
            array = np.asarray(values)
        except ValueError:
            raise SetupError(f"{name} must be flat, with one entry for each game") from None
        if array.ndim == 0:
            raise checks.wrong_type(name, "a list or an array", values)
        if array.shape != (self._size,):
            raise SetupError(f"{name} must have the shape ({self._size},), not {array.shape}")
        return array

    def _ids(self, actions: ArrayLike) -> NDArray[np.int64]:
        """A private copy, so that no other thread can change an id after it was checked."""
        array = self._column("actions", actions)
        if isinstance(actions, Sequence) and (
            array.dtype.kind not in "iu" or bool in map(type, actions)
        ):
            # NumPy turns integers beyond 64 bits into floats or objects, and hides a stray bool.
            numbers = [checks.index("each action", action) for action in actions]
            array = np.array([max(-_LARGEST_ID, min(number, _LARGEST_ID)) for number in numbers])
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {array.dtype}")
        if array.dtype == np.uint64:
            array = np.minimum(array, np.uint64(_LARGEST_ID))
        return array.astype(np.int64)

    def _picked(self, where: ArrayLike | None) -> NDArray[np.bool_]:
        if where is None:
            return np.ones(self._size, np.bool_)
        array = self._column("where", where)
        if array.dtype != np.bool_:
            raise TypeError(f"where must be booleans, not {array.dtype}")
        picked: NDArray[np.bool_] = array.view(np.uint8) != 0
        return picked

    def __getitem__(self, index: SupportsIndex) -> Game:
        """A copy of one game."""
        row = checks.index("a batch's index", index)
        if not -self._size <= row < self._size:
            raise IndexError(f"a batch of {self._size} games has no row {checks.shown(row)}")
        return self._games.game(row % self._size)

    def __iter__(self) -> Iterator[Game]:
        return map(self.__getitem__, range(self._size))

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {
                "version": _PICKLE_VERSION,
                "players": self._players,
                "rules": self._rules,
                "seed": self._seed,
                "threads": self._threads,
                "policy_calls": self._policy_calls,
                "progress": self._games.progress(),
                "added": {name: value for name, value in vars(self).items() if name not in _OWN},
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != _PICKLE_VERSION:
            raise RecordError(f"this batch has the newer version {state['version']}: upgrade")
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
        vars(self).update(state.get("added", {}))

    def __repr__(self) -> str:
        return f"<GameBatch: {self._size} games of {self._players} players>"
