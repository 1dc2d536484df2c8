"""One moment of a game: which moves are legal there, and what each leads to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from .cached import cached_property
from .field import Field
from .grid import ways_to_lay
from .moves import Move, Place, Remove, Score
from .pieces import HAND_SIZE, in_order, without

T = TypeVar("T")
Pieces = tuple[str, ...]


@dataclass(frozen=True)
class Position:
    """Everything on the table. `tiles`, `cards` and `scores` go by player; hands are sorted."""

    field: Field
    tiles: tuple[Pieces, ...]
    cards: tuple[Pieces, ...]
    scores: tuple[int, ...]
    bag: Pieces
    deck: Pieces
    removal: str = "slide"
    phase: str = "build"
    mover: int = 0
    actions_left: int = 2
    played_cards: Pieces = ()

    @classmethod
    def deal(
        cls, players: int, bag: Sequence[str], deck: Sequence[str], removal: str = "slide"
    ) -> "Position":
        """The start of a game."""
        empty: tuple[Pieces, ...] = ((),) * players
        cards, deck = _hand_out(empty, tuple(deck), HAND_SIZE[players])
        tiles, bag = _hand_out(empty, tuple(bag), 2)
        field = Field.of([Place(bag[0], (0, 0), 0)])
        return cls(field, tiles, cards, (0,) * players, bag[1:], deck, removal)

    @property
    def players(self) -> int:
        """How many play."""
        return len(self.scores)

    @property
    def winners(self) -> tuple[int, ...]:
        """Who has the highest score, once the game is over."""
        if self.phase != "over":
            return ()
        return tuple(seat for seat, score in enumerate(self.scores) if score == max(self.scores))

    # What may be played

    @property
    def tile_kinds(self) -> Pieces:
        """The mover's tiles, two equal ones counted once."""
        return in_order(set(self.tiles[self.mover]))

    @cached_property
    def removals(self) -> list[Remove]:
        """The legal removals."""
        return self.field.removable(self.removal) if self.phase == "dismantle" else []

    @cached_property
    def playable_cards(self) -> list[Score]:
        """The legal card moves."""
        held = map(Score, self.cards[self.mover])
        return [move for move in held if self.why_illegal(move) is None]

    def legal_moves(self) -> list[Move]:
        """Every legal move, once."""
        placements = [
            Place(tile, cell, turn)
            for tile in self.tile_kinds
            for spot in self.field.spots
            for cell, turn in ways_to_lay(spot)
        ]
        return [*placements, *self.removals, *self.playable_cards]

    def why_illegal(self, move: Move) -> str | None:
        """The first rule that `move` breaks, or `None`."""
        if self.phase == "over":
            return "game_over"
        if isinstance(move, Place):
            return self._why_not_lay(move)
        if isinstance(move, Remove):
            return self._why_not_remove(move)
        return self._why_not_score(move)

    def _why_not_lay(self, move: Place) -> str | None:
        if self.phase != "build":
            return "wrong_phase"
        if move.tile not in self.tiles[self.mover]:
            return "tile_not_held"
        if any(cell in self.field.owners for cell in move.cells):
            return "overlaps"
        if not self.field.touching(move.spot):
            return "not_touching"
        return None

    def _why_not_remove(self, move: Remove) -> str | None:
        if self.phase != "dismantle":
            return "wrong_phase"
        if move.cell not in self.field.owners:
            return "no_tile"
        index = self.field.owners[move.cell]
        if index in self.field.splitting:
            return "splits"
        if Remove(self.field.tiles[index].cell) not in self.removals:
            return "blocked" if self.removal == "slide" else "enclosed"
        return None

    def _why_not_score(self, move: Score) -> str | None:
        if self.actions_left == 2:
            return "tile_action_first"
        if move.card not in self.cards[self.mover]:
            return "card_not_held"
        larger, _, smaller, _, _ = tuple(move.card)
        if self.field.sizes[larger] <= self.field.sizes[smaller]:
            return "not_larger"
        return None

    # What a move does

    def points(self, move: Move) -> int:
        """What a legal move scores."""
        return self.field.sizes[move.card[-1]] if isinstance(move, Score) else 0

    def after(self, move: Move) -> "Position":
        """The position that `move` leads to. An illegal move is a `ValueError`."""
        if reason := self.why_illegal(move):
            raise ValueError(f"{move} is illegal: {reason}")
        acted = self._act(move)
        if not acted.field.tiles:
            return replace(acted, phase="over", actions_left=0)
        if self.actions_left == 2:
            return replace(acted, actions_left=1)
        if self.phase == "build":
            acted = acted._draw_or_stop_building()
        return replace(acted, mover=(self.mover + 1) % self.players, actions_left=2)

    def _act(self, move: Move) -> "Position":
        if isinstance(move, Place):
            tiles = self._for_mover(self.tiles, without(self.tiles[self.mover], move.tile))
            return replace(self, field=self.field.with_tile(move), tiles=tiles)
        if isinstance(move, Remove):
            return replace(self, field=self.field.without_tile(self.field.owners[move.cell]))
        return replace(
            self,
            cards=self._for_mover(self.cards, without(self.cards[self.mover], move.card)),
            scores=self._for_mover(self.scores, self.scores[self.mover] + self.points(move)),
            played_cards=in_order((*self.played_cards, move.card)),
        )

    def _draw_or_stop_building(self) -> "Position":
        hand = self.tiles[self.mover]
        wanted = 2 - len(hand)
        if self.cards[self.mover] and len(self.bag) >= wanted:
            tiles = self._for_mover(self.tiles, in_order(hand + self.bag[:wanted]))
            return replace(self, tiles=tiles, bag=self.bag[wanted:])
        cards, deck = _hand_out(self.cards, self.deck, HAND_SIZE[self.players])
        return replace(self, phase="dismantle", tiles=((),) * self.players, cards=cards, deck=deck)

    def _for_mover(self, by_player: tuple[T, ...], value: T) -> tuple[T, ...]:
        return (*by_player[: self.mover], value, *by_player[self.mover + 1 :])


def _hand_out(
    hands: tuple[Pieces, ...], pile: Pieces, count: int
) -> tuple[tuple[Pieces, ...], Pieces]:
    """Each player in turn takes `count` pieces at once. Gives the new hands and the rest."""
    filled = []
    for hand in hands:
        filled.append(in_order(hand + pile[:count]))
        pile = pile[count:]
    return tuple(filled), pile
