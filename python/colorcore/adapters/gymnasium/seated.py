"""A batch in which every game waits for one seat, while bots play the others."""

from copy import copy
from typing import Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.adapters.gymnasium.settings import MOST_DEALS, Settings, never_to_move
from colorcore.base.pickling import State
from colorcore.engine.batch import GameBatch

Flags: TypeAlias = NDArray[np.bool_]
Ids: TypeAlias = NDArray[np.int64]
Rewards: TypeAlias = NDArray[np.float32]


class SeatedBatch:
    """An episode that has `ended` keeps its last position until its row is dealt anew.

    It has `terminated` too, unless it was cut short after `steps`.
    """

    _STATE = ("batch", "seats", "scores", "steps", "ended", "terminated", "bots", "generator")

    def __init__(
        self,
        size: int,
        settings: Settings,
        seed: SupportsIndex,
        threads: int | None,
        generator: np.random.Generator,
    ) -> None:
        self.batch = GameBatch(
            size, settings.players, seed=seed, rules=settings.rules, threads=threads
        )
        self.settings, self.generator = settings, generator
        self.ended, self.terminated = np.zeros((2, size), np.bool_)
        self.steps = np.zeros(size, np.int64)
        self.bots = [settings.bots(generator)] * size
        self.seats = np.zeros(size, np.int64)
        self._take_seats(~self.ended)
        self._advance(np.zeros(size, np.int64), self.ended, ~self.ended)

    def state(self) -> State:
        """Copies, so that `copy.copy` of an environment shares no game."""
        state = {name: copy(getattr(self, name)) for name in self._STATE}
        return state | {"generator": self.generator}

    @classmethod
    def restored(cls, settings: Settings, state: State) -> Self:
        seated = object.__new__(cls)
        vars(seated).update(state, settings=settings)
        return seated

    def play(self, actions: Ids, given_up: Flags, most_steps: int | None) -> tuple[Rewards, Flags]:
        """Plays up to each agent's next action. Gives every seat's reward, and the truncations.

        Games that had ended begin anew instead, and those that are `given_up` end as they stand.
        """
        fresh = self.ended
        self._deal(fresh)
        rewards, over = self._advance(actions, ~(fresh | given_up), fresh)
        self.steps = (self.steps + 1) * ~fresh
        truncated = self.steps >= (most_steps or np.inf)
        self.terminated = over | given_up
        self.ended = self.terminated | truncated
        return rewards, truncated

    def restart(self, rows: Flags) -> None:
        """Begins new episodes in these rows, and moves in no other."""
        if rows.any():
            self._deal(rows)
            self._advance(np.zeros_like(self.seats), np.zeros_like(rows), rows)
            self.steps *= ~rows
            self.ended, self.terminated = self.ended & ~rows, self.terminated & ~rows

    def _deal(self, rows: Flags) -> None:
        if rows.any():
            self.batch.reset(rows)
            self._take_seats(rows)

    def _take_seats(self, rows: Flags) -> None:
        self.seats[rows] = self.settings.seats(int(np.count_nonzero(rows)), self.generator)
        if None in self.settings.policies:
            for row in np.flatnonzero(rows).tolist():
                self.bots[row] = self.settings.renewed(self.bots[row], self.generator)

    def _advance(self, actions: Ids, moving: Flags, fresh: Flags) -> tuple[Rewards, Flags]:
        """Gives every seat's reward, and the games that are over."""
        policies = self.settings.policies
        for _ in range(MOST_DEALS):
            step = self.batch._step(actions, moving, (self.seats, policies))
            while None in policies and (answers := self._answers(step.done)):
                step = self.batch._step(*answers, (self.seats, policies))
            if not (too_short := step.done & fresh).any():
                self.scores = step.scores
                return step.rewards, step.done
            self._deal(too_short)
            moving = np.zeros_like(moving)
        raise never_to_move()

    def _answers(self, over: Flags) -> tuple[Ids, Flags] | None:
        """The bots' actions and the games that they are for, if any waits for one."""
        turns = (self.batch.current_players - self.seats) % self.settings.players
        waiting, actions = (turns != 0) & ~over, np.zeros_like(turns)
        for row in np.flatnonzero(waiting).tolist():
            game = self.batch[row]
            # Playing it on the copy checks it, and turns any kind of move into an id.
            game.play(self.bots[row][turns[row] - 1].choose(game.view(game.current_player)))
            actions[row] = _native.played(game)[-1]
        return (actions, waiting) if waiting.any() else None
