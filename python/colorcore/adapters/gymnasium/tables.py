"""A batch in which every game waits for one seat, while bots play the others."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.adapters.gymnasium.settings import MOST_DEALS, Settings, never_to_move
from colorcore.engine.batch import GameBatch
from colorcore.engine.game import Game

Flags: TypeAlias = NDArray[np.bool_]
Ids: TypeAlias = NDArray[np.int64]


class Tables:
    """A batch deals anew as soon as a game ends. This keeps the last position for one step."""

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
        self.seats = np.zeros(size, np.int64)
        self.scores = np.zeros((size, settings.players), np.int32)
        self.ended = np.ones(size, np.bool_)
        self._settings, self._generator = settings, generator
        self._bots = settings.bots(generator)
        self._last: dict[int, Game] = {}
        self._may_end = np.zeros(size, np.bool_)
        self.play(np.zeros(size, np.int64), np.zeros(size, np.bool_))

    def game(self, row: int) -> Game:
        """The game that the agent was last shown."""
        return self._last.get(row) or self.batch[row]

    def observe(self, out: NDArray[np.float32]) -> None:
        """Writes what each agent sees."""
        self.batch.observations(out)
        for row, game in self._last.items():
            _native.observe(game, int(self.seats[row]), out[row])
        # Only a field that one round can clear needs watching for its last position.
        self._may_end = out[:, :32, 0].sum(1) <= 2 * self._settings.players

    def play(self, actions: Ids, given_up: Flags) -> NDArray[np.float64]:
        """Plays up to each agent's next action, and returns their rewards.

        Games that had ended begin anew instead, and those that are `given_up` end as they stand.
        """
        fresh, wins = self.ended, np.zeros(len(self.seats))
        self.seats[fresh] = self._settings.seats(int(fresh.sum()), self._generator)
        self._last = {row: self.batch[row] for row in np.flatnonzero(given_up).tolist()}
        self.ended = given_up.copy()
        deals = np.zeros(len(self.seats), np.int64)
        moving = ~fresh & ~given_up
        while True:
            watched = np.flatnonzero(moving & self._may_end & ~fresh).tolist()
            copies = {row: self.batch[row] for row in watched}
            step = self.batch.step(actions, where=moving)
            np.copyto(self.scores, step.scores, where=~self.ended[:, None])
            for row in np.flatnonzero(step.done & ~fresh).tolist():
                self._last[row] = copies[row]
                self._last[row].play(actions[row])
                self.ended[row], wins[row] = True, step.rewards[row, self.seats[row]]
            if (again := step.done & fresh).any():
                deals += again
                if deals.max() >= MOST_DEALS:
                    raise never_to_move()
                self.seats[again] = self._settings.seats(int(again.sum()), self._generator)
                self.scores[again] = 0
            turns = (self.batch.current_players - self.seats) % self._settings.players
            moving = (turns != 0) & ~self.ended
            if not moving.any():
                break
            actions = self._answers(turns * moving)
        if given_up.any():
            self.batch.reset(given_up)
        return wins

    def _answers(self, turns: Ids) -> Ids:
        """Each opponent's action. `turns` counts seats from the agent's, and is 0 for no move."""
        actions = np.zeros_like(turns)
        by_policy: dict[str, Ids] = {}
        for turn, opponent in enumerate(self._settings.opponents, 1):
            rows = np.flatnonzero(turns == turn)
            if not isinstance(opponent, str):
                for row in rows.tolist():
                    game = self.batch[row]
                    move = self._bots[turn - 1].choose(game.view(game.current_player))
                    # Playing it on the copy checks it, and turns any kind of move into an id.
                    game.play(move)
                    actions[row] = _native.played(game)[-1]
            elif len(rows):
                if opponent not in by_policy:
                    by_policy[opponent] = self.batch.policy_actions(opponent)
                actions[rows] = by_policy[opponent][rows]
        return actions
