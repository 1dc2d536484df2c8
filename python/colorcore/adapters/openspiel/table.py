"""A game whose draws come from outside, and what each player has seen of it."""

import random
from collections.abc import Iterable
from typing import Self

import numpy as np
import pyspiel
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.engine.rules import RulesPair

CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
# By the id of a chance outcome.
DRAWS = (*_native.tile_names(), *_native.card_names())
_CARD_DRAWS = range(len(_native.tile_names()), len(DRAWS))
# Cards have the last ids, both as actions and as draws.
_ACTION_TO_DRAW = len(DRAWS) - _native.NUM_ACTIONS


class Table:
    """All of a state's data, in one object that OpenSpiel can deep-copy and pickle."""

    __slots__ = ("events", "native", "player")

    def __init__(self, players: int, rules: RulesPair, history: Iterable[int] = ()) -> None:
        self.native = _native.Chance(players, rules)
        self.player = CHANCE
        # Who acted, the action or draw, and who received it if it was a card.
        self.events: list[tuple[int, int, int | None]] = []
        for action in history:
            self.apply(action)

    def apply(self, action: int) -> None:
        """Plays an action, or settles a draw."""
        native, player, receiver = self.native, self.player, None
        if player == CHANCE:
            if action in _CARD_DRAWS:
                receiver = native.draw_receiver()
            elif action < 0:
                checks.integer("a draw", action, 0, len(DRAWS) - 1)
            native.supply(action)
        else:
            native.play(action)
        self.events.append((player, action, receiver))
        if native.draw_is_due():
            self.player = CHANCE
        else:
            self.player = game.current_player if (game := native.game()).actions_left else TERMINAL

    def _seat(self, player: int) -> int:
        return checks.integer("player", player, 0, self.native.game().players - 1)

    def _settled(self) -> _native.Chance | None:
        """The latest position with no draw due. Until then the core holds made-up draws."""
        if self.player != CHANCE:
            return self.native
        moves = [index for index, event in enumerate(self.events) if event[0] != CHANCE]
        if not moves:
            return None
        history = [action for _, action, _ in self.events[: moves[-1]]]
        return Table(self.native.game().players, _native.rules(self.native.game()), history).native

    def observe(self, player: int, out: NDArray[np.float32]) -> None:
        """Writes the player's observation: zeros until the first deal is complete."""
        seat, native = self._seat(player), self._settled()
        if native is None:
            out.fill(0)
        else:
            _native.observe(native.game(), seat, out)

    def _lines(self, viewer: int | None) -> list[str]:
        """A line for each event. `None` sees every card."""
        moves, lines = iter(_native.history(self.native.game())), []
        for player, action, receiver in self.events:
            if player != CHANCE:
                lines.append(f"{player} plays {next(moves)}")
            elif receiver is None:
                lines.append(f"tile {DRAWS[action]}")
            else:
                card = DRAWS[action] if viewer in (None, receiver) else "?"
                lines.append(f"{receiver} gets {card}")
        return lines

    def recall(self, player: int) -> str:
        """Everything that the player has seen, in order."""
        return "\n".join([f"player {self._seat(player)}", *self._lines(player)])

    def describe(self, viewer: int | None) -> str:
        """A drawing of the table; while a draw is due, the events so far."""
        seat = None if viewer is None else self._seat(viewer)
        if self.player == CHANCE:
            return "\n".join([*self._lines(seat), "a draw is due"])
        game = self.native.game()
        # Equal drawings can have different action ids, which the order of laying decides.
        laid = " ".join(move for move in _native.history(self.native.game()) if "@" in move)
        return f"{game if seat is None else game.view(seat)}\nlaid: {laid}"

    def redrawn(self, player: int, generator: random.Random) -> list[int]:
        """The history, with other cards in the places that the player has not seen.

        A view could sample only between draws; OpenSpiel may ask in the middle of a deal.
        """
        viewer = self._seat(player)
        history = [action for _, action, _ in self.events]
        unseen = set(_CARD_DRAWS)
        hidden: list[list[int]] = [[] for _ in range(self.native.game().players)]
        for index, (mover, action, receiver) in enumerate(self.events):
            if receiver == viewer:
                unseen.remove(action)
            elif receiver is not None:
                hidden[receiver].append(index)
            elif mover not in (CHANCE, viewer) and (card := action + _ACTION_TO_DRAW) in unseen:
                # A card that is played may have been any that its player had received by then.
                places = hidden[mover]
                history[places.pop(generator.randrange(len(places)))] = card
                unseen.remove(card)
        places = [index for hand in hidden for index in hand]
        for index, card in zip(places, generator.sample(sorted(unseen), len(places)), strict=True):
            history[index] = card
        return history

    def __deepcopy__(self, memo: object) -> Self:
        table = object.__new__(type(self))
        table.native, table.player, table.events = self.native.copy(), self.player, self.events[:]
        return table

    def __reduce__(self) -> tuple[type[Self], tuple[int, RulesPair, list[int]]]:
        history = [action for _, action, _ in self.events]
        return type(self), (self.native.game().players, _native.rules(self.native.game()), history)
