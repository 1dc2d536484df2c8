"""A state as OpenSpiel sees it."""

import random
from collections.abc import Callable
from typing import Self

import pyspiel

from colorcore import _native
from colorcore.adapters.openspiel.table import CHANCE, DRAWS, TERMINAL, Table
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, IllegalMoveError
from colorcore.engine.game import View


class CamposState(pyspiel.State):
    """Each tile and each card is drawn at a chance node of its own.

    Methods that OpenSpiel's base class would answer by calling back into Python are answered
    here, which saves converting hundreds of ids twice.
    """

    def __init__(self, game: pyspiel.Game, table: Table) -> None:
        super().__init__(game)
        self._table = table

    def current_player(self) -> int:
        """A seat, or OpenSpiel's id for chance or for the end."""
        return self._table.player

    def is_terminal(self) -> bool:
        """Whether the game is over."""
        return self._table.player == TERMINAL

    def is_chance_node(self) -> bool:
        """Whether a draw is due."""
        return self._table.player == CHANCE

    def legal_actions(self, player: int | None = None) -> list[int]:
        """The ids, ascending; none for a player who is not to move."""
        table = self._table
        if player is not None and player != table.player:
            return []
        if table.player == CHANCE:
            return [draw for draw, _ in table.native.draw_outcomes()]
        return table.native.game().legal_actions()

    def _legal_actions(self, player: int) -> list[int]:
        return self.legal_actions(player)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each draw that may come, with its probability."""
        return self._table.native.draw_outcomes()

    def _apply_action(self, action: int) -> None:
        self._table.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == CHANCE and 0 <= action < len(DRAWS):
            return f"draw {DRAWS[action]}"
        if player == self._table.player >= 0:
            try:
                return _native.convert(self._table.native.game(), action)[1]
            except IllegalMoveError:
                pass
        return f"action {action}"

    def returns(self) -> list[float]:
        """0 until the end; then 1 for a sole winner, and 0 in sum."""
        return _native.rewards(self._table.native.game())

    def resample_from_infostate(self, player_id: int, sampler: Callable[[], float]) -> Self:
        """A state that the player cannot tell from this one, uniformly among all such."""
        state: Self = self.get_game().new_initial_state()
        for action in self._table.redrawn(player_id, random.Random(sampler())):
            state.apply_action(action)
        return state

    def view(self, player: int) -> View:
        """What the player can know, for a bot or for `preview()`."""
        checks.integer("player", player, 0, self.num_players() - 1)
        if self.is_chance_node():
            raise ColorcoreError("there is no view while a draw is due")
        return self._table.native.game().view(player)

    def __str__(self) -> str:
        return self._table.describe(None)
