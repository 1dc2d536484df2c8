"""A game, and one player's view of it. Each can give the other, so they share a module.

Records and drawings are imported when they are first used, which keeps `import colorcore` quick.
"""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, ClassVar, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import arrays, checks, subclasses
from colorcore.base.public import public
from colorcore.engine.board import Board
from colorcore.engine.game_or_view import GameOrView
from colorcore.engine.layout import checked_layout
from colorcore.engine.moves import MoveLike, Place
from colorcore.engine.pieces import Card, Color, Tile, cards_named
from colorcore.engine.policy import Policies
from colorcore.engine.results import Evaluation
from colorcore.engine.rollout_arguments import checked_beliefs, options
from colorcore.engine.rules import Phase, Rules, rules_pair
from colorcore.engine.symmetry import order_index


@public("colorcore")
class Game(GameOrView, _native.Game):
    """A game with nothing hidden.

    `==` compares everything, including the history and the draws to come. A game is not hashable,
    but has a `key()`. `copy`, `deepcopy` and `pickle` all give an independent game. Threads may
    share one: a call sees the position before another thread's move or after it.

    Args:
        players: 2 to 4.
        seed: Shuffles the bag and the deck, in the same way on every platform and in every release.
        rules: Another removal rule or mix of tiles.
        bag: All the tiles in the order of drawing, in place of a shuffle.
        deck: All the cards in the order of drawing, in place of a shuffle.

    Examples:
        >>> game = cc.Game(players=2, seed=7)
        >>> game.play("RBB@0,-2/0")
        >>> game.current_player, game.actions_left
        (0, 1)
        >>> print(game.undo())
        RBB@0,-2/0
    """

    __slots__ = ()
    __hash__: ClassVar[None]  # type: ignore[assignment]

    def __init__(
        self,
        players: SupportsIndex = 2,
        *,
        seed: SupportsIndex | None = None,
        rules: Rules | None = None,
        bag: Iterable[Tile | str] | None = None,
        deck: Iterable[Card | str] | None = None,
    ) -> None:
        dealt = _native.deal(
            checks.players(players),
            rules_pair(rules),
            checks.seed(seed),
            None if bag is None else checks.names("bag", bag, Tile, ordered=True),
            None if deck is None else checks.names("deck", deck, Card, ordered=True),
        )
        self._become(dealt)

    @classmethod
    def from_position(
        cls,
        board: Board | Iterable[Place | str],
        *,
        tiles: Iterable[Iterable[Tile | str]],
        cards: Iterable[Iterable[Card | str] | SupportsIndex],
        scores: Iterable[SupportsIndex],
        phase: Phase | str,
        current_player: SupportsIndex,
        actions_left: SupportsIndex = 2,
        played_cards: Iterable[Card | str] = (),
        rules: Rules | None = None,
        seed: SupportsIndex | None = None,
    ) -> Self:
        """Starts a game from any position that the rules allow, or raises `SetupError`.

        Args:
            board: The field, with at least one tile.
            tiles: Each player's tiles. While building, the player to move has `actions_left` of
                them and the others have 2. The rest of the mix is in the bag. While dismantling,
                nobody has any.
            cards: Each player's cards, or a number of unknown cards. While building, that is from
                one card to a full hand, and the deck must keep enough for the second deal. While
                dismantling, it is up to two full hands.
            scores: Each player's points.
            phase: `"build"` or `"dismantle"`.
            current_player: Who is to move.
            actions_left: 2 before a turn's first action, and 1 before its second.
            played_cards: The cards that are out of the game.
            rules: Another removal rule or mix of tiles.
            seed: Draws the unknown cards, and shuffles the bag and the deck.

        Examples:
            >>> game = cc.Game.from_position(
            ...     ["RRG@0,0/0", "RRB@2,0/0", "GGY@4,0/0"],
            ...     tiles=[[], []],
            ...     cards=[["R>Y:G"], 2],
            ...     scores=[12, 13],
            ...     phase="dismantle",
            ...     current_player=0,
            ...     actions_left=1,
            ... )
            >>> game.play("R>Y:G")
            >>> game.scores
            (14, 13)
        """
        layout = checked_layout(
            board=board.placements if isinstance(board, Board) else board,
            tiles=tiles,
            cards=cards,
            scores=scores,
            phase=phase,
            current_player=current_player,
            actions_left=actions_left,
            played_cards=played_cards,
        )
        return cls._of(
            _native.from_layout(layout, rules_pair(rules), checks.seed(seed), None, None)
        )

    @property
    def headers(self) -> dict[str, Any]:
        """The record's other top-level keys, such as names and a date. They are no part of `==`."""
        return self._headers

    @headers.setter
    def headers(self, headers: Mapping[str, Any]) -> None:
        if not isinstance(headers, Mapping):
            raise checks.wrong_type("headers", "a dict", headers)
        given = dict(headers)
        self._headers.clear()
        self._headers.update(given)

    def at(self, n: SupportsIndex) -> Self:
        """A copy of the game after its first `n` moves, with the same draws to come."""
        game = self.copy()
        game._become(_native.at(game, game._count_of_moves(n)))
        return game

    def cards(self, player: SupportsIndex) -> tuple[Card, ...]:
        """A player's hand, sorted."""
        return cards_named(_native.cards(self, self._seat(player)))

    def recolored(self, order: str | Iterable[Color | str]) -> "Game":
        """The same game with other colours: R, G, B and Y become the four colours of `order`.

        The rules treat all colours alike, so the scores stay the same. The history, the hands, the
        draws to come and the mix are all renamed. Action ids may change.

        The start tile always lies as its name reads, so the field may come out turned. A field from
        `from_position` stays in place, unless it must shift by a cell to stay within ±1,000.

        Examples:
            >>> game = cc.Game(seed=7)
            >>> red, green, blue, yellow = game.board.largest_regions()
            >>> game.recolored("GBRY").board.largest_regions() == (blue, red, green, yellow)
            True
        """
        return Game._with_headers(_native.recolor_game(self, order_index(order)), self._headers)

    def to_json(self) -> str:
        """The record: the whole deal, every move and the headers. It shows all hands."""
        from colorcore import records

        return records.write_game(self, self._headers)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Reads a record and checks every move, or raises `RecordError`."""
        from colorcore import records

        return cls._with_headers(*records.read_game(text))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the record. If that fails, a file that was there stays whole."""
        from colorcore import records

        records.write_atomically(path, f"{self.to_json()}\n".encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a record from a file."""
        from colorcore import records

        return cls._with_headers(*records.load(path, records.read_game))

    @classmethod
    def _with_headers(cls, source: _native.Game, headers: Mapping[str, Any]) -> Self:
        game = cls._of(source)
        game._headers.update(headers)
        return game

    def _open_hands(self) -> dict[int, tuple[Card, ...]]:
        return {player: self.cards(player) for player in range(self.players)}

    def _snapshot(self) -> "Game":
        return Game._of(self)

    def __eq__(self, other: object) -> bool:
        return _native.same_game(self, other) if isinstance(other, Game) else NotImplemented

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        game = memo[id(self)] = self._of(self)
        game._headers.update(deepcopy(self._headers, memo))
        subclasses.restore(game, deepcopy(subclasses.added(self), memo))
        return game

    def __reduce__(self) -> tuple[object, tuple[str], object]:
        from colorcore import records

        state = subclasses.added(self)
        if self._headers:
            # Not in the record, since they may hold what JSON cannot.
            plain, slots = subclasses.parts(state)
            state = plain or None, {**slots, "headers": self._headers}
        return self.from_json, (records.write_game(self, {}),), state

    def __repr__(self) -> str:
        return f"<Game: {Game._of(self)._summary()}>"


@public("colorcore")
class View(GameOrView, _native.View):
    """What one player can know of a game. It comes from `game.view(player)`.

    A view is immutable and hashable. It holds no secret, whether in memory, in a pickle or in JSON,
    so two games that differ only in hidden things give equal views. If its player is not to move,
    it has no legal moves. Its `key()` ignores the other hands.

    Examples:
        >>> game = cc.Game(seed=7)
        >>> view = game.view(1)
        >>> view.hand == game.cards(1)
        True
        >>> view.sample(seed=1).view(1) == view
        True
    """

    __slots__ = ()

    @property
    def hand(self) -> tuple[Card, ...]:
        """The player's cards, sorted."""
        return cards_named(_native.cards(self, self.player))

    def at(self, n: SupportsIndex) -> Self:
        """What the player knew after the first `n` moves."""
        return self._of(_native.at(self, self._count_of_moves(n)))

    def sample(
        self, seed: SupportsIndex | None = None, *, beliefs: ArrayLike | None = None
    ) -> Game:
        """A whole game that this could be a view of, with the same history.

        Args:
            seed: Draws all that is hidden.
            beliefs: The chance that each player holds each of `CARDS`, (players, 24). A 1 forces a
                card and a 0 forbids it. By default, all hands that fit are equally likely.
        """
        table = None if beliefs is None else checked_beliefs(beliefs, self)
        return _native.sample(self, table, seed)

    def evaluate(
        self,
        games: SupportsIndex,
        actions: Iterable[MoveLike] | None = None,
        *,
        seed: SupportsIndex | None = None,
        policy: Policies = "random",
        threads: SupportsIndex | None = None,
        max_actions: SupportsIndex | None = None,
        beliefs: ArrayLike | None = None,
    ) -> Evaluation:
        """Plays `games` rollouts after each legal action, or after each of `actions`.

        Every action meets the same hands and draws. `max_actions` counts from after the action. The
        other arguments are those of `rollout`.

        Examples:
            >>> game = cc.Game(seed=7)
            >>> result = game.view(0).evaluate(20, game.outcomes().actions, policy="greedy", seed=1)
            >>> game.play(result.actions[result.margins.argmax()])
        """
        found = _native.evaluate(
            self,
            checked_beliefs(beliefs, self),
            self.legal_actions() if actions is None else checks.items("actions", actions),
            checks.integer("games", games, 1, checks.MAX_GAMES),
            options(self.players, seed, policy, threads, max_actions),
        )
        return Evaluation(*found)

    def observation(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """The position from this player's seat, in the shape `OBSERVATION_SHAPE`."""
        out = arrays.output(out, _native.OBSERVATION_SHAPE, np.float32)
        _native.observe(self, self.player, out)
        return out

    def recolored(self, order: str | Iterable[Color | str]) -> "View":
        """The same player's view of `game.recolored(order)`."""
        return _native.recolor_view(self, order_index(order))

    def to_json(self) -> str:
        """The view as text that is safe to send to its player."""
        from colorcore import records

        return records.write_view(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Reads what `to_json` wrote, or raises `RecordError`."""
        from colorcore import records

        return cls._of(records.read_view(text))

    def _open_hands(self) -> dict[int, tuple[Card, ...]]:
        return {self.player: self.hand}

    def __eq__(self, other: object) -> bool:
        return _native.same_view(self, other) if isinstance(other, View) else NotImplemented

    def __hash__(self) -> int:
        return _native.digest(self)

    def __reduce__(self) -> tuple[object, tuple[str], object]:
        return self.from_json, (self.to_json(),), subclasses.added(self)

    def __repr__(self) -> str:
        return f"<View of player {self.player}: {self._summary()}>"
