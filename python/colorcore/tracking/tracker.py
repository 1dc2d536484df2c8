"""A game at a real table, as one seat sees it, and its file. The core checks every entry."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self, SupportsIndex, TypeAlias

from colorcore import _native, records
from colorcore.base import checks
from colorcore.base.errors import (
    BeyondMixError,
    ColorcoreError,
    RecordError,
    SetupError,
)
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine.game import View
from colorcore.engine.moves import Move, MoveLike, Place, Remove, Score, parse_move
from colorcore.engine.pieces import Card, Tile
from colorcore.engine.rules import Phase, Rules, rules_pair
from colorcore.records import formats
from colorcore.records.document import parse, reading

FORMAT = "colorcore-tracker"
_KEYS = ("format", "version", "players", "rules", "player", "hand", "tiles", "start", "entries")

Entry: TypeAlias = Move | tuple[Tile, ...] | tuple[Card, ...]
Need: TypeAlias = Literal["move", "tiles", "cards"]


def spelt(entry: Entry) -> str:
    return " ".join(map(str, entry)) if isinstance(entry, tuple) else str(entry)


def _stored(entry: Entry) -> str | list[str]:
    return list(map(str, entry)) if isinstance(entry, tuple) else str(entry)


def _need_met_by(entry: object) -> Need:
    if not isinstance(entry, list):
        return "move"
    is_card = (isinstance(one, Card) or (isinstance(one, str) and ">" in one) for one in entry)
    return "cards" if any(is_card) else "tiles"


def _listed(entry: object) -> object:
    """A move as it is, and tiles or cards as a list. One tile may stand alone."""
    if isinstance(entry, Tile) or (isinstance(entry, str) and "".join(entry.split()).isalpha()):
        return [entry]
    if isinstance(entry, (str, Place, Remove, Score)) or not isinstance(entry, Iterable):
        return entry
    return checks.items("an entry", entry)


@public("colorcore")
class Tracker(Versioned):
    """A game at a real table, as one seat sees it.

    Enter what `needs` asks for, and read `view`. An entry that cannot be true is refused and
    changes nothing, and the error says what was expected.

    Args:
        players: How many play, 2 to 4.
        player: Your seat. Seat 0 moves first.
        hand: Your cards.
        tiles: Each player's two tiles.
        start: The start tile, which lies at `0,0/0`.
        rules: Another removal rule, or the mix of tiles in your box.

    Examples:
        >>> hand = ["R>G:B", "R>B:G", "G>Y:R", "B>R:Y", "Y>R:G"]
        >>> tiles = [["RRG", "GBY"], ["BBY", "RYY"]]
        >>> tracker = cc.Tracker(2, 1, hand=hand, tiles=tiles, start="RGB")
        >>> tracker.play("RRG@1,1/0")
        >>> tracker.play("GBY@-1,0/1")
        >>> tracker.needs
        'tiles'
        >>> tracker.draw("RRB", "GGY")
        >>> tracker.view.current_player
        1
    """

    __hash__: ClassVar[None]  # type: ignore[assignment]
    _OWN = ("_players", "_player", "_rules", "_told", "_states", "_headers")

    def __init__(
        self,
        players: SupportsIndex,
        player: SupportsIndex,
        *,
        hand: Iterable[Card | str],
        tiles: Iterable[Iterable[Tile | str]],
        start: Tile | str,
        rules: Rules | None = None,
    ) -> None:
        self._headers: dict[str, Any] = {}
        self._begin(players, player, rules)
        parts = {"hand": hand, "tiles": tiles, "start": start}
        for name, given in parts.items():
            for place, entry in self._set_up_entries(name, given).items():
                self._enter("tiles" if place else "cards", entry)

    def _begin(self, players: object, player: object, rules: Rules | None) -> None:
        """The table before the set-up, whose draws are told like any others."""
        self._players = checks.players(players)
        self._player = checks.integer("player", player, 0, self._players - 1)
        like = _native.deal(self._players, rules_pair(rules), 0, None, None)
        self._rules = like.rules
        self._told: list[Entry] = []
        # Before all that was told, and after each.
        self._states = [_native.Tracker(like, self._player)]

    @property
    def _set_up(self) -> int:
        """How many draws come before the entries: the hand, each player's tiles, the start tile."""
        return self._players + 2

    def _set_up_entries(self, name: str, given: object) -> dict[int, object]:
        """The draws that an argument of the constructor stands for, by their places."""
        if name == "hand":
            return {0: checks.items("hand", given)}
        if name == "start":
            return {self._set_up - 1: [given]}
        pairs = checks.items("tiles", given, ordered=True)
        if len(pairs) != self._players:
            wanted = f"tiles must have a pair for each of the {self._players} players"
            raise SetupError(f"{wanted}, not {len(pairs)} entries")
        return {1 + seat: checks.items("a pair of tiles", pair) for seat, pair in enumerate(pairs)}

    @property
    def needs(self) -> Need | None:
        """What must be entered next: `"move"`, `"tiles"` or `"cards"`. At the end, `None`."""
        due = self._states[-1].due()
        return due[0] if due else None

    @property
    def view(self) -> View:
        """What the seat knows. While tiles or cards are due, it raises `ColorcoreError`."""
        view = self._states[-1].view()
        if view is None:
            raise ColorcoreError(f"there is no view while a draw is due: enter {self._expected()}")
        return view

    @property
    def _last_view(self) -> View:
        """The latest that there is, which lacks the last move if that move's draw is due."""
        return next(filter(None, (state.view() for state in reversed(self._states))))

    @property
    def entries(self) -> tuple[Entry, ...]:
        """What was entered since the set-up: moves, and sorted tuples of tiles or of cards."""
        return tuple(self._told[self._set_up :])

    def play(self, move: MoveLike) -> None:
        """Enters the move of whoever is to move. Another player may hold any unseen card."""
        self._enter("move", move)

    def draw(self, *tiles: Tile | str) -> None:
        """Enters the tiles that a player has drawn at the end of their turn, in any order."""
        self._enter("tiles", tiles)

    def deal(self, *cards: Card | str) -> None:
        """Enters the cards that the seat is dealt for the second phase, in any order."""
        self._enter("cards", cards)

    def _enter(self, kind: Need, given: object) -> None:
        state = self._states[-1]
        entry: Entry
        try:
            if kind == "move":
                entry = self._move(given)
                state = state.play(str(entry))
            elif kind == "tiles":
                entry = tuple(sorted(map(Tile, checks.names("tiles", given, Tile))))
                state = state.draw(list(map(str, entry)))
            else:
                entry = tuple(sorted(map(Card, checks.names("cards", given, Card))))
                state = state.deal(list(map(str, entry)))
        except BeyondMixError as error:
            doubt = " The default mix is inferred, so your box may differ."
            doubt = doubt if self._rules.tiles is None else ""
            raise SetupError(f"{error}.{doubt} {self._how_to_give_the_mix(error.tile)}") from None
        except ColorcoreError as error:
            error.args = (f"{error}; expected {self._expected()}",)
            raise
        if isinstance(entry, Remove):
            # As a game reports it, so that equal games have equal entries.
            entry = self.view.move_of(self.view.action_of(entry))
        self._told.append(entry)
        self._states.append(state)

    def _move(self, given: object) -> Move:
        if isinstance(given, (Place, Remove, Score)):
            return given
        if isinstance(given, str):
            return parse_move(given)
        if not isinstance(given, SupportsIndex):
            raise checks.wrong_type("a move", "an action id, a Move or its notation", given)
        if self.needs in ("tiles", "cards"):
            raise SetupError("no move is due")
        return self.view.move_of(given)

    def _name(self, seat: int) -> str:
        return f"player {seat}"

    def _how_to_give_the_mix(self, tile: str) -> str:
        rules = "list your box's tiles in Rules(tiles=[...])"
        return f'If {tile} is right, {rules}, and pass that as rules= or to replace("rules", ...)'

    def _expected(self, place: int = -1) -> str:
        """What is due now, or was at that place, in words."""
        state = self._states[place]
        if (due := state.due()) is None:
            return "nothing, since the game is over"
        need, seat, first, end = due
        if seat is None:
            return "the start tile"
        name = self._name(seat)
        if need == "cards":
            return f"the {end - first} cards dealt to {name}"
        if (view := state.view()) is None:
            return f"{'the tile' if end - first == 1 else 'the 2 tiles'} drawn by {name}"
        tiles = " or ".join(map(str, sorted({*view.tiles(seat)})))
        action = f"lay {tiles}" if view.phase is Phase.BUILD else "remove a tile"
        has_card = view.actions_left == 1 and view.card_counts[seat]
        return f"{name} to {action}{', or play a card' if has_card else ''}"

    def undo(self) -> Entry:
        """Takes back the last entry, and returns it."""
        if not self.entries:
            raise ColorcoreError("there is no entry to take back")
        return self._take_back()

    def _take_back(self) -> Entry:
        self._states.pop()
        return self._told.pop()

    def replace(self, index: SupportsIndex | str, entry: object) -> None:
        """Puts a move, tiles or cards in the place of `entries[index]`, and keeps the later ones.

        To correct the set-up, `index` is `"hand"`, `"tiles"`, `"start"` or `"rules"`, and `entry`
        is what the constructor takes. If a later entry no longer fits, the error names it, and
        nothing changes.
        """
        if isinstance(index, str):
            name = checks.word("index", index, ("hand", "tiles", "start", "rules"))
            if name != "rules":
                return self._correct(self._set_up_entries(name, entry), self._rules)
            if entry is not None and not isinstance(entry, Rules):
                raise checks.wrong_type("rules", "a Rules value", entry)
            return self._correct({}, entry)
        if not (count := len(self.entries)):
            raise SetupError("there is no entry to replace")
        place = self._set_up + checks.integer("index", index, -count, count - 1) % count
        return self._correct({place: _listed(entry)}, self._rules)

    def _correct(self, changes: Mapping[int, object], rules: Rules | None) -> None:
        """Tells everything again, with other entries at some places."""
        again = self._blank(self._players, self._player, rules, self._headers)
        for place, old in enumerate(self._told):
            entry = changes[place] if place in changes else _listed(old)
            try:
                again._enter(_need_met_by(entry), entry)
            except ColorcoreError as error:
                if place not in changes:
                    broken = f"{self._label(place)} ({spelt(old)})"
                    error.args = (f"{broken} would no longer fit: {error}",)
                raise
        self._rules = again._rules
        self._told = again._told
        self._states = again._states

    def _label(self, place: int) -> str:
        return "the set-up" if place < self._set_up else f"entry {place - self._set_up}"

    @classmethod
    def _blank(
        cls, players: object, player: object, rules: Rules | None, headers: dict[str, Any]
    ) -> Self:
        tracker = object.__new__(cls)
        tracker._headers = headers
        tracker._begin(players, player, rules)
        return tracker

    def _to_json(self) -> str:
        hand, *tiles, start = map(_stored, self._told[: self._set_up])
        record = {
            **formats.write_settings(FORMAT, self._players, rules_pair(self._rules)),
            "player": self._player,
            "hand": hand,
            "tiles": tiles,
            "start": start[0],
            "entries": list(map(_stored, self.entries)),
        }
        return json.dumps({**record, **self._headers})

    @classmethod
    def _from_json(cls, text: str | bytes) -> Self:
        fields = parse(text)
        players, rules = formats.read_settings(fields, FORMAT)
        player = formats.read_player(fields, players)
        tracker = cls._blank(players, player, rules, fields.others(_KEYS))
        for name in ("hand", "tiles", "start"):
            given = fields[name]
            with reading(f'"{name}"'):
                for place, entry in tracker._set_up_entries(name, given).items():
                    tracker._enter("tiles" if place else "cards", entry)
        given = fields["entries"]
        with reading('"entries"'):
            entries: Sequence[object] = checks.items("it", given)
        for index, entry in enumerate(entries):
            with reading(f"entry {index}"):
                if not isinstance(entry, (str, list)):
                    raise RecordError("it must be a move's notation, or a list of tiles or cards")
                tracker._enter(_need_met_by(_listed(entry)), _listed(entry))
        return tracker

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes all that was entered. If that fails, a file that was there stays whole."""
        records.write_atomically(path, f"{self._to_json()}\n".encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads what `save` wrote, and checks every entry, or raises `RecordError`."""
        return records.load(path, cls._from_json)

    def _state(self) -> State:
        return {"file": self._to_json()}

    def _restore(self, state: State, version: int) -> None:
        vars(self).update(vars(Tracker._from_json(state["file"])))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tracker):
            return NotImplemented
        ours, theirs = ((one._players, one._player, one._rules, one._told) for one in (self, other))
        return ours == theirs

    def __repr__(self) -> str:
        entries = f"{len(self.entries)} {'entry' if len(self.entries) == 1 else 'entries'}"
        expects = f"expects {self._expected()}" if self.needs else "over"
        return f"<Tracker of player {self._player}: {self._players} players, {entries}, {expects}>"

    def _repr_svg_(self) -> str | None:
        view = self._states[-1].view()
        return None if view is None else view.to_svg(coordinates=True)
