"""One bot in every seat, with each decision written down."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules
from colorcore.matches.entrant import Entrant
from colorcore.matches.seeds import derive
from colorcore.matches.series import Series
from colorcore.matches.shards import Rows


def _checked_visits(analysis: Any, legal: NDArray[np.int32]) -> NDArray[np.int32]:
    """The visits of each legal action. An analysis may list them in any order, or only some."""
    actions, counts = np.asarray(analysis.actions), np.asarray(analysis.visits)
    if actions.ndim != 1 or actions.shape != counts.shape:
        raise ValueError(f"actions and visits have the shapes {actions.shape} and {counts.shape}")
    if not counts.any():
        raise ValueError("no action has a visit")
    if actions.dtype.kind not in "iu" or counts.dtype.kind not in "iu":
        raise ValueError(f"actions and visits are {actions.dtype} and {counts.dtype}, not integers")
    if counts.min() < 0 or counts.max() >= 2**31:
        raise ValueError("visits must be 0 to 2**31 - 1")
    places = np.searchsorted(legal, actions).clip(max=len(legal) - 1)
    if (illegal := actions[legal[places] != actions]).size:
        raise ValueError(f"action {illegal[0]} is not legal")
    if np.bincount(places).max() > 1:
        raise ValueError("an action is listed twice")
    visits = np.zeros(len(legal), np.int32)
    visits[places] = counts
    return visits


def _pick(visits: NDArray[np.int32], temperature: float, dice: random.Random) -> int:
    """An index, with chances in proportion to `visits ** (1 / temperature)`."""
    if temperature == 0:
        return int(visits.argmax())
    with np.errstate(under="ignore"):
        totals = np.cumsum((visits / visits.max()) ** (1 / temperature))
    return int(np.searchsorted(totals, dice.random() * totals[-1], side="right"))


class Episodes(Series[Rows]):
    most_in_a_task = 8

    def __init__(
        self, entrant: Entrant, players: int, rules: Rules | None, seed: int, temperature: float
    ) -> None:
        super().__init__([entrant])
        self.players, self.rules, self.seed, self.temperature = players, rules, seed, temperature

    def deal(self, number: int) -> int:
        return derive(self.seed, "self-play deal", number)

    def play(self, number: int, give_up: Callable[[], bool]) -> Rows | None:
        deal = self.deal(number)
        game = Game(self.players, seed=deal, rules=self.rules)
        dice = random.Random(derive(deal, "temperature", 0))
        # A copy for each seat, so that a bot with a memory never holds two hands.
        bots = [self.entrants[0].for_game(derive(deal, "seat", n)) for n in range(self.players)]
        observations, actions, visits, movers = [], [], [], []
        while not game.is_over:
            if give_up():
                return None
            movers.append(game.current_player)
            observations.append(game.view(movers[-1]).observation())
            actions.append(np.array(game.legal_actions(), np.int32))
            visits.append(self._move(bots[movers[-1]], game, number, actions[-1], dice))
        from_mover = np.add.outer(movers, range(self.players)) % self.players
        return {
            "observations": np.stack(observations),
            "offsets": np.array([len(legal) for legal in actions]),
            "actions": np.concatenate(actions),
            "visits": np.concatenate(visits),
            "played": np.array(_native.played(game), np.int32),
            "rewards": np.array(_native.rewards(game), np.float32)[from_mover],
            "scores": np.array(game.scores, np.int32)[from_mover],
            "player": np.array(movers, np.int32),
            "game": np.full(len(movers), number, np.int64),
            "deal": np.full(len(movers), deal, np.uint64),
        }

    def _move(
        self, bot: Any, game: Game, number: int, legal: NDArray[np.int32], dice: random.Random
    ) -> NDArray[np.int32]:
        """Plays the bot's move, and returns the visits behind it."""
        entrant = self.entrants[0]
        if not hasattr(bot, "analyze"):
            entrant.play(entrant.ask(bot, "choose", game, number), game, number)
            return np.equal(legal, _native.played(game)[-1]).astype(np.int32)
        analysis = entrant.ask(bot, "analyze", game, number)
        try:
            visits = _checked_visits(analysis, legal)
        except Exception as error:
            raise entrant.failure(f"gave a faulty analysis: {error}", game, number) from error
        game.play(legal[_pick(visits, self.temperature, dice)])
        return visits
