"""A state as OpenSpiel sees it."""

from collections.abc import Callable
from typing import Self, SupportsIndex

import pyspiel

from colorcore import _native
from colorcore.adapters.openspiel import texts
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, IllegalMoveError
from colorcore.base.public import public
from colorcore.engine.game import View

# They are OpenSpiel's own ids for chance and for the end.
_DRAW, _OVER = _native.Chance.DRAW, _native.Chance.OVER


@public("colorcore.adapters.openspiel")
class CamposState(pyspiel.State):
    """A state of the OpenSpiel game. Each tile and each card is drawn at a chance node of its own.

    It answers some calls that OpenSpiel's base class would pass back to Python, which is quicker.
    """

    def __init__(self, game: pyspiel.Game, chance: _native.Chance) -> None:
        pyspiel.State.__init__(self, game)
        # All of a state's data, in one object that OpenSpiel can deep-copy and pickle.
        self._chance = chance

    # The name under which a state that version 1 serialised hands over its data.
    _table = property(fset=lambda self, chance: setattr(self, "_chance", chance))

    def current_player(self) -> int:
        """A seat, or OpenSpiel's id for chance or for the end."""
        return self._chance.mover()

    def is_terminal(self) -> bool:
        """Whether the game is over."""
        return self._chance.mover() == _OVER

    def is_chance_node(self) -> bool:
        """Whether a draw is due."""
        return self._chance.mover() == _DRAW

    def legal_actions(self, player: SupportsIndex | None = None) -> list[int]:
        """The ids, ascending; none for a player who is not to move."""
        return self._chance.legal_ids() if player is None or player == self._chance.mover() else []

    def _legal_actions(self, player: int) -> list[int]:
        return self.legal_actions(player)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each draw that may come, with its probability."""
        return self._chance.odds()

    def _apply_action(self, action: int) -> None:
        self._chance.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _DRAW and 0 <= action < len(texts.DRAWS):
            return f"draw {texts.DRAWS[action]}"
        if player == self._chance.mover() and (game := self._chance.game()) is not None:
            try:
                return str(game.move_of(action))
            except IllegalMoveError:
                pass
        return f"action {action}"

    def returns(self) -> list[float]:
        """0 until the end; then 1 for a sole winner, and 0 in sum."""
        return self._chance.rewards()

    def resample_from_infostate(
        self, player_id: SupportsIndex, sampler: Callable[[], float]
    ) -> Self:
        """A state that the player cannot tell from this one, uniformly among all such."""
        seat = self._seat(player_id)
        state: Self = self.get_game().new_initial_state()
        for action in self._chance.resampled(seat, hash(sampler()) & checks.MAX_SEED):
            state.apply_action(action)
        return state

    def view(self, player: SupportsIndex) -> View:
        """What the player can know, for a bot. There is no view at a chance node."""
        seat, game = self._seat(player), self._chance.game()
        if game is None:
            raise ColorcoreError("there is no view while a draw is due")
        return game.view(seat)

    def _seat(self, player: object) -> int:
        return checks.integer("player", player, 0, self._chance.players() - 1)

    def __str__(self) -> str:
        return texts.describe(self._chance, None)
