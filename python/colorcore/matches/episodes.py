"""One bot in every seat, with each decision written down."""

import random
from bisect import bisect
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base.seeds import derive
from colorcore.engine.game import Game, View
from colorcore.engine.rules import Rules
from colorcore.matches.analyses import Decision, decision_of
from colorcore.matches.entrant import Entrant
from colorcore.matches.series import Bout, Series
from colorcore.matches.shards import Rows


def _pick(visits: NDArray[np.int32], temperature: float, dice: random.Random) -> int:
    """An index, with chances in proportion to `visits ** (1 / temperature)`."""
    if temperature == 0:
        return int(visits.argmax())
    # Few of hundreds of actions have any.
    (tried,) = visits.nonzero()
    counts = visits[tried].tolist()
    most = max(counts)
    totals = list(accumulate((count / most) ** (1 / temperature) for count in counts))
    return int(tried[bisect(totals, dice.random() * totals[-1])])


@dataclass(eq=False)
class _Episode(Bout[Rows]):
    deal: int
    temperature: float
    dice: random.Random
    views: list[View] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    def method(self, bot: Any) -> str:
        return "analyze" if hasattr(bot, "analyze") else "choose"

    def take_move(self, view: View, move: Any) -> None:
        super().take_move(view, move)
        legal = np.array(view.legal_actions(), np.int32)
        chosen = legal == _native.played(self.game)[-1]
        self.views.append(view)
        self.decisions.append(Decision(legal, chosen.astype(np.int32), chosen.astype(np.float32)))

    def take_analysis(self, view: View, analysis: Any) -> None:
        decision = decision_of(self, view, analysis)
        self.game.play(decision.actions[_pick(decision.visits, self.temperature, self.dice)])
        self.views.append(view)
        self.decisions.append(decision)

    def result(self) -> Rows:
        game, decisions = self.game, self.decisions
        movers = [view.player for view in self.views]
        from_mover = np.add.outer(movers, range(game.players)) % game.players
        return {
            "observations": np.stack([view.observation() for view in self.views]),
            "counts": np.array([len(decision.actions) for decision in decisions]),
            "actions": np.concatenate([decision.actions for decision in decisions]),
            "visits": np.concatenate([decision.visits for decision in decisions]),
            "played": np.array(_native.played(game), np.int32),
            "rewards": np.array(_native.rewards(game), np.float32)[from_mover],
            "scores": np.array(game.scores, np.int32)[from_mover],
            "player": np.array(movers, np.int32),
            "game": np.full(len(movers), self.number, np.int64),
            "deal": np.full(len(movers), self.deal, np.uint64),
            "policy": np.concatenate([decision.policy for decision in decisions]),
            "value": np.array([decision.value for decision in decisions], np.float32),
        }


class Episodes(Series[Rows]):
    most_in_a_task = 8

    def __init__(
        self,
        entrant: Entrant,
        seed: int,
        parallel_games: int,
        players: int,
        rules: Rules | None,
        temperature: float,
    ) -> None:
        super().__init__([entrant], seed, parallel_games)
        self.players, self.rules, self.temperature = players, rules, temperature

    def begin(self, number: int) -> Bout[Rows]:
        deal = derive(self.seed, "self-play deal", number)
        game = Game(self.players, seed=deal, rules=self.rules)
        seeds = [derive(deal, "seat", seat) for seat in range(self.players)]
        dice = random.Random(derive(deal, "temperature", 0))
        seated = [self.entrants[0]] * self.players
        return _Episode(number, game, seated, seeds, deal, self.temperature, dice)
