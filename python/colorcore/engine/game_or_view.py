"""What a game and a view have in common."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

import colorcore.base.public
from colorcore import _native
from colorcore.base import arrays, checks
from colorcore.base.errors import Reason, SetupError
from colorcore.engine.board import Board
from colorcore.engine.moves import Move, MoveLike, move_named
from colorcore.engine.outcomes import Outcomes
from colorcore.engine.pieces import Card, Tile, cards_named, tiles_named
from colorcore.engine.policy import Policies
from colorcore.engine.results import Preview, Rollouts, with_final
from colorcore.engine.rollout_arguments import check_results_fit, checked_beliefs, options
from colorcore.engine.rules import Phase, Rules
from colorcore.engine.steps import PlayedMove, steps_of

if TYPE_CHECKING:
    from colorcore.render.scene import Scene

Sequence.register(_native.LegalActions)


class GameOrView(_native.GameOrView):
    """The public side of a position, and its legal moves. The native base has the plain numbers."""

    __slots__ = ()

    actions = _native.ActionsOf()
    """The legal ids, ascending, as an immutable sequence that builds no list."""

    @property
    def rules(self) -> Rules:
        """The game's settings."""
        return Rules(*_native.rules(self))

    @property
    def phase(self) -> Phase:
        """Building, dismantling, or over."""
        return Phase(_native.phase(self))

    @property
    def board(self) -> Board:
        """The field as it is now."""
        return Board._of(_native.board(self))

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves so far."""
        return tuple(map(move_named, _native.history(self)))

    def steps(self) -> tuple[PlayedMove, ...]:
        """The moves so far, each with its player, its points and its phase."""
        return steps_of(self)

    def _count_of_moves(self, n: object) -> int:
        return checks.integer("n", n, 0, len(_native.played(self)))

    def tiles(self, player: SupportsIndex) -> tuple[Tile, ...]:
        """A player's face-up tiles, sorted."""
        return tiles_named(_native.tiles(self, self._seat(player)))

    @property
    def bag_tiles(self) -> tuple[Tile, ...]:
        """The tiles in the bag, sorted."""
        return tiles_named(_native.bag_tiles(self))

    @property
    def played_cards(self) -> tuple[Card, ...]:
        """The cards that have been played, sorted."""
        return cards_named(_native.played_cards(self))

    def legal_moves(self) -> list[Move]:
        """The legal moves, in the order of their ids."""
        return _native.legal_moves(self)

    def action_mask(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """A `bool` array of length `NUM_ACTIONS` that is true for the legal ids."""
        out = arrays.output(out, (_native.NUM_ACTIONS,), np.bool_)
        _native.write_mask(self, out.view(np.uint8))
        return out

    def why_illegal(self, move: MoveLike) -> Reason | None:
        """The rule that forbids a move, or `None` if it is legal.

        Text that spells no move raises `NotationError`.

        Examples:
            >>> cc.Game(seed=7).why_illegal("x0,0")
            <Reason.WRONG_PHASE: 'wrong_phase'>
        """
        reason = _native.why_illegal(self, move)
        return None if reason is None else Reason(reason[0])

    def move_of(self, action: SupportsIndex) -> Move:
        """The move that an id names in this position.

        A card or a removal need not be legal. An id that names nothing raises `IllegalMoveError`.
        """
        return move_named(_native.convert(self, action)[1])

    def action_of(self, move: Move | str) -> int:
        """The id of a move in this position.

        A card or a removal need not be legal. A move that has no id raises `IllegalMoveError`.
        """
        return _native.convert(self, move)[0]

    def preview(self) -> Preview:
        """The sizes after each legal action, and the points that it scores.

        Examples:
            >>> game = cc.Game(seed=7)
            >>> preview = game.preview()
            >>> game.play(preview.actions[preview.sizes[:, 0].argmax()])  # makes red largest
        """
        actions, sizes, points = _native.preview(self)
        return Preview(actions, sizes.reshape(-1, 4), points)

    def outcomes(self, *, grouped: bool = True, features: bool = True) -> Outcomes:
        """The legal actions in groups, with features from what the mover sees.

        It costs more than a whole uniform game. To play many games by the features, use
        `Policy.linear` or `Policy.mlp`.

        Args:
            grouped: With `False`, every legal action has a row of its own.
            features: With `False`, that array has no column, and the call is several times as
                quick.

        Examples:
            >>> found = cc.Game(seed=7).outcomes()
            >>> int(found.counts.sum()), found.features.shape[1]
            (144, 82)
        """
        grouped = checks.flag("grouped", grouped)
        return _native.outcomes(self, grouped, checks.flag("features", features))

    def samples(
        self,
        n: SupportsIndex,
        *,
        seed: SupportsIndex | None = None,
        beliefs: ArrayLike | None = None,
    ) -> "colorcore.GameBatch":
        """A batch of `n` games with this history, each with its own draws to come.

        From a view, each also has its own hands for the other players, as in `View.sample`. In the
        batch, a finished game stays finished.
        """
        from colorcore.engine.batch import GameBatch, check_batch_fits

        size = checks.integer("n", n, 1, checks.MAX_GAMES)
        table = checked_beliefs(beliefs, self)
        check_batch_fits(size)
        return GameBatch._of(_native.samples(self, table, size, checks.seed(seed)))

    def rollout(
        self,
        games: SupportsIndex,
        *,
        seed: SupportsIndex | None = None,
        policy: Policies = "random",
        threads: SupportsIndex | None = None,
        max_actions: SupportsIndex | None = None,
        keep: bool = False,
        beliefs: ArrayLike | None = None,
    ) -> Rollouts:
        """Plays games on from here, and leaves the position as it was.

        Each game shuffles the bag and the undealt cards anew. From a view, it also deals the other
        hands anew.

        Args:
            games: How many to play.
            seed: Plays the same games, whatever `threads` and `max_actions` are.
            policy: A `Policy`, its name, or one of those for each seat.
            threads: The most threads to use. The default is all cores, if the work is large enough.
            max_actions: Stops each game after that many actions.
            keep: Whether the result has the games themselves, as `final`.
            beliefs: For a view, the chances by which the other hands are dealt, as in
                `View.sample`.

        Examples:
            >>> result = cc.Game(seed=7).rollout(100, policy=["greedy", "random"], seed=1)
            >>> result.win_rates
            array([1., 0.])
        """
        plain = max_actions is None and keep is False and beliefs is None
        if plain and (result := _native.short_rollout(self, games, seed, policy, threads)):
            return result
        games = checks.integer("games", games, 1, checks.MAX_GAMES)
        players = self.players
        settings = options(players, seed, policy, threads, max_actions)
        keep = checks.flag("keep", keep)
        check_results_fit(games, players, keep)
        table = checked_beliefs(beliefs, self)
        return with_final(*_native.rollout(self, table, games, keep, settings))

    def to_svg(
        self,
        names: Sequence[str] | None = None,
        *,
        coordinates: bool = False,
        marks: Mapping[Any, str] | None = None,
    ) -> str:
        """A picture of the field, the hands and the scores, 960 by 640. `str()` gives one in text.

        A game's picture shows every hand, and a view's only its own.

        Args:
            names: One for each player.
            coordinates: Whether each cell shows its `q,r`.
            marks: Maps moves to short labels, which are drawn where each move would be.
        """
        from colorcore.render.marks import Marks
        from colorcore.render.svg import scene_svg

        now = self._snapshot()
        building = now.phase is Phase.BUILD
        added = Marks.checked(now.board, coordinates, marks, now.move_of, building=building)
        return scene_svg(now._scene(names), marks=added)

    def to_png(
        self,
        names: Sequence[str] | None = None,
        *,
        coordinates: bool = False,
        marks: Mapping[Any, str] | None = None,
    ) -> bytes:
        """The picture of `to_svg`, as the contents of a PNG file. It needs the `png` extra.

        Letters outside ASCII need a font on the system that has them.
        """
        from colorcore.render.raster import png

        return png(self.to_svg(names, coordinates=coordinates, marks=marks), "png")

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _seat(self, player: object) -> int:
        return checks.integer("player", player, 0, self.players - 1)

    def _open_hands(self) -> dict[int, tuple[Card, ...]]:
        """The hands that a drawing may show, by player."""
        raise NotImplementedError

    def _snapshot(self) -> "GameOrView":
        """The position now. Another thread may play between the looks of a drawing."""
        return self

    def _names(self, names: Sequence[str] | None) -> list[str]:
        if names is None:
            return [f"player {seat}" for seat in range(self.players)]
        given = checks.items("names", names, ordered=True)
        if len(given) != self.players:
            raise SetupError(f"there are {self.players} players, but {len(given)} names")
        for name in given:
            if not isinstance(name, str):
                raise checks.wrong_type("a name", "a string", name)
        return given

    def _scene(self, names: Sequence[str] | None = None) -> "Scene":
        from colorcore.render.scene import Player, Scene

        hands, field, counts = self._open_hands(), self.board._drawn(), self.card_counts
        players = tuple(
            Player(name, self.scores[seat], self.tiles(seat), hands.get(seat), counts[seat])
            for seat, name in enumerate(self._names(names))
        )
        turn = self.phase, self.current_player, self.actions_left, self.winners
        last = next(((step.move, step.placement) for step in self.steps()[-1:]), (None, None))
        return Scene(field, players, *turn, len(self.bag_tiles), *last)

    def __str__(self) -> str:
        from colorcore.render.text import draw_table

        return draw_table(self._snapshot()._scene())

    def _summary(self) -> str:
        turn = "over" if self.is_over else f"{self.phase}, player {self.current_player} to move"
        return f"{self.players} players, {len(_native.played(self))} moves, {turn}, {self.scores}"
