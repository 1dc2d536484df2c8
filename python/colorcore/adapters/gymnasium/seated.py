"""A batch in which every game waits for one seat, while bots play the others."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.adapters.gymnasium.settings import MOST_DEALS, Settings, never_to_move
from colorcore.engine.batch import GameBatch

Flags: TypeAlias = NDArray[np.bool_]
Ids: TypeAlias = NDArray[np.int64]


class SeatedBatch:
    """An episode that has `ended` keeps its last position until its row is dealt anew."""

    def __init__(
        self,
        size: int,
        settings: Settings,
        seed: int,
        threads: int | None,
        generator: np.random.Generator,
    ) -> None:
        self.batch = GameBatch(
            size, settings.players, seed=seed, rules=settings.rules, threads=threads
        )
        self.ended = np.zeros(size, np.bool_)
        self.steps = np.zeros(size, np.int64)
        self._settings, self._generator = settings, generator
        self._bots = settings.bots(generator)
        # The core plays the baselines, and leaves the other seats to us.
        self._policies = [one if isinstance(one, str) else None for one in settings.opponents]
        self.seats = settings.seats(size, generator)
        self._advance(np.zeros(size, np.int64), self.ended, ~self.ended)

    def play(self, actions: Ids, given_up: Flags) -> NDArray[np.float32]:
        """Plays up to each agent's next action, and returns every seat's reward.

        Games that had ended begin anew instead, and those that are `given_up` end as they stand.
        """
        fresh = self.ended
        self._deal(fresh)
        rewards = self._advance(actions, ~(fresh | given_up), fresh)
        self.steps = (self.steps + 1) * ~fresh
        self.ended |= given_up
        return rewards

    def restart(self) -> None:
        """Begins the episodes that have ended anew, and moves in no other."""
        if (fresh := self.ended).any():
            self._deal(fresh)
            self._advance(np.zeros_like(self.seats), np.zeros_like(fresh), fresh)
            self.steps *= ~fresh

    def _deal(self, rows: Flags) -> None:
        if count := np.count_nonzero(rows):
            self.batch.reset(rows)
            self.seats[rows] = self._settings.seats(int(count), self._generator)

    def _advance(self, actions: Ids, moving: Flags, fresh: Flags) -> NDArray[np.float32]:
        for _ in range(MOST_DEALS):
            step = self.batch._step(actions, moving, (self.seats, self._policies))
            while None in self._policies and (answers := self._answers(step.done)):
                step = self.batch._step(*answers, (self.seats, self._policies))
            if not (too_short := step.done & fresh).any():
                self.scores, self.ended = step.scores, step.done
                return step.rewards
            self._deal(too_short)
            moving = np.zeros_like(moving)
        raise never_to_move()

    def _answers(self, over: Flags) -> tuple[Ids, Flags] | None:
        """The bots' actions and the games that they are for, if any waits for one."""
        turns = (self.batch.current_players - self.seats) % self._settings.players
        waiting, actions = (turns != 0) & ~over, np.zeros_like(turns)
        for row in np.flatnonzero(waiting).tolist():
            game = self.batch[row]
            # Playing it on the copy checks it, and turns any kind of move into an id.
            game.play(self._bots[turns[row] - 1].choose(game.view(game.current_player)))
            actions[row] = _native.played(game)[-1]
        return (actions, waiting) if waiting.any() else None
