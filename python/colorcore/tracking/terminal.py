"""A tracker in the terminal."""

import re
import shlex
import shutil
import textwrap
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from colorcore import _native, records
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, IllegalMoveError, NotationError, one_line
from colorcore.base.sheets import as_text
from colorcore.engine.game import Game, View
from colorcore.engine.moves import Move, Place, Remove, parse_move
from colorcore.engine.pieces import TILES, Card, Cell, Tile
from colorcore.engine.rules import Phase, Rules
from colorcore.render.marks import removed_tile
from colorcore.render.text import draw_map, draw_table
from colorcore.reviews.judging import review
from colorcore.table import ansi, hints, menu
from colorcore.table.previews import points_at
from colorcore.table.reasons import why_good
from colorcore.tracking import files, typed
from colorcore.tracking.tracker import Tracker, spelt

_MOVES = """\
A hexagon shows its colour and its q, and its row shows its r. Type it as q,r.
  rgb 1,2 v    lay a tile that has two hexagons on top: its colours clockwise
               from the top left one, which lies on 1,2
  rgb 1,2 ^    the same with one hexagon on top, which lies on 1,2
  1,2          remove the tile that covers 1,2
  r>b:g        play a card; in the second phase, rbg is enough"""

_HELP = f"""\
{_MOVES}
  rrg gby      tiles that were drawn, each clockwise from any hexagon
  rbg gyb ...  cards that you were dealt: R>B:G is rbg
  hint         a good move for you, and why; then "ok" enters it
  undo         take back the last entry
  list         show the entries: 7 is move 7, and 7+ the draw after it
  fix 7 ...    correct entry 7; "fix 7 ...; 9 ..." corrects two at once
  mix +rgb     your box has one more RGB than was thought; "mix" shows the mix
  removal edge or slide: which tiles your table lets a player remove
  show, review, rules, help, quit"""

_REMOVALS = {"slide": "be able to slide out", "edge": "border on the outside"}
_NOTATION = re.compile(rf"(?:{'|'.join(map(str, TILES))})@-?\d{{1,3}},-?\d{{1,3}}/[0-5]")


class _QuitError(EOFError):
    """The player has left, as at the end of the input."""


class _NamedTracker(Tracker):
    """Its messages use the players' names and the terminal's commands."""

    def _name(self, seat: int) -> str:
        return files.names_of(self)[seat]

    def _how_to_give_the_mix(self, tile: str) -> str:
        return f'If the tile is right, type "mix +{tile}", and enter it again'

    def copy(self) -> "_NamedTracker":
        other = object.__new__(_NamedTracker)
        vars(other).update(vars(self), _told=[*self._told], _states=[*self._states])
        return other

    @property
    def is_set_up(self) -> bool:
        return len(self._told) >= self._set_up

    @property
    def labels(self) -> list[str]:
        """What `fix` calls each thing that was told. Moves are numbered as in a review."""
        labels = ["hand", *(f"tiles{seat}" for seat in range(self._players)), "start"]
        moves = 0
        for entry in self.entries:
            is_draw = isinstance(entry, tuple)
            moves += not is_draw
            labels.append(f"{moves}+" if is_draw else str(moves))
        return labels[: len(self._told)]

    def _label(self, place: int) -> str:
        return f"entry {self.labels[place]}"

    def read(self, text: str, place: int = -1) -> object:
        """Takes typed text for what is due now, or was at that place."""
        state = self._states[place]
        if (view := state.view()) is not None:
            return typed.move(text, building=view.phase is Phase.BUILD)
        need = cast("tuple[str, ...]", state.due())[0]
        if re.search(r"\d[\s,]+\W?\d", text):
            raise NotationError(f"no move is due; expected {self._expected(place)}")
        try:
            return typed.tiles(text) if need == "tiles" else typed.cards(text)
        except NotationError as error:
            raise NotationError(f"{error}; expected {self._expected(place)}") from None

    def in_words(self, place: int) -> str:
        entry = self._told[place]
        view = self._states[place].view()
        if view is None:
            return f"{self._expected(place)}: {spelt(entry)}"
        name = self._name(view.current_player)
        if isinstance(entry, Place):
            return f"{name} laid {_both_ways(entry)}"
        if isinstance(entry, Remove):
            return f"{name} removed {entry} ({removed_tile(view.board, entry).tile})"
        card = Card(str(entry))
        return f"{name} played {card} for {points_at((card,), view.board.largest_regions())[card]}"


def _say(words: str) -> None:
    width = shutil.get_terminal_size().columns
    print(textwrap.fill(one_line(words), width, break_on_hyphens=False, break_long_words=False))


def _input(prompt: str) -> str:
    return typed.cleaned(input(prompt))


def _reading_order(cell: Cell) -> Cell:
    return cell[::-1]


def _as_typed(move: Place) -> str:
    """A placement by its top hexagon, as it is found on the map."""
    q, r = top = min(move.cells, key=_reading_order)
    first = move.cells.index(top)
    name = move.tile.name[first:] + move.tile.name[:first]
    return f"{name} {q},{r} {'^' if move.turn % 2 else 'v'}"


def _both_ways(move: Move) -> str:
    return f"{move} ({_as_typed(move)})" if isinstance(move, Place) else str(move)


def _retyped(sentence: str) -> str:
    """Spells the sentence's placements as they are typed, since notation names another hexagon."""
    return _NOTATION.sub(lambda found: _as_typed(cast("Place", parse_move(found[0]))), sentence)


class _Terminal:
    def __init__(self, path: str, tracker: _NamedTracker, saved: bytes | None) -> None:
        self.path = path
        self.tracker = tracker
        # The file as it was last read or written.
        self.saved = saved
        self.hinted: Move | None = None

    def run(self) -> None:
        while True:
            if self.tracker.is_set_up and self.tracker.needs in ("move", None):
                self._show()
            if self.tracker.needs is None:
                with suppress(KeyboardInterrupt):
                    self._review()
            before = self.tracker
            while self.tracker is before:
                self._try(_input(f"{self._question()}> "))

    def _try(self, line: str) -> None:
        try:
            self._execute(line)
        except IllegalMoveError as error:
            _say(_retyped(str(error)))
        except ColorcoreError as error:
            _say(str(error))
        except OSError as error:
            if error.filename is None:
                raise
            _say(f"{error.filename}: {error.strerror}. That was not saved, so it was not entered")

    def _question(self) -> str:
        tracker = self.tracker
        if tracker.needs is None:
            return "the game is over: undo, fix or quit"
        example = ""
        if not tracker.is_set_up:
            example = "R>B:G or rbg" if tracker.needs == "cards" else "clockwise, as in rrg"
        return f"{tracker._expected()}{example and f' ({example})'}"

    def _show(self, hinted: Move | None = None) -> None:
        view = self.tracker._last_view
        scene = view._scene(files.names_of(self.tracker))
        placements = view.board.placements
        marked = scene.last_tile if scene.last_tile in placements else None
        if isinstance(hinted, Place):
            placements = (*placements, hinted)
            marked = hinted
        elif isinstance(hinted, Remove):
            marked = removed_tile(view.board, hinted)
        # A tile is typed by its top hexagon, so the free cells that can be one are enough.
        free = [min(spot, key=_reading_order) for spot in view.board.spots()]
        free = free if view.phase is Phase.BUILD else []
        field = draw_map(placements, free, marked)
        print(ansi.colored(f"\n{field if hinted else draw_table(scene, field)}\n"))
        if not hinted and not self.tracker.entries:
            print("Look at the table so that the start tile lies as it does here.")
            print(f'{_MOVES}\nOn your turn, "hint" suggests a move. "help" lists all commands.\n')

    def _execute(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1) or [""]
        match word.lower(), "".join(rest):
            case "", _:
                pass
            case "quit" | "exit" | "q", "":
                raise _QuitError
            case "help" | "?", "":
                print(_HELP)
            case "rules", "":
                print(menu.RULES)
            case "list", "":
                self._list()
            case "undo" | "u", "":
                self._undo()
            case "fix", changes:
                self._fix(changes)
            case "mix", tiles:
                self._mix(tiles)
            case "removal", reading:
                self._removal(reading)
            case "show" | "review" | "hint" | "h", "" if not self.tracker.is_set_up:
                raise ColorcoreError("the set-up comes first")
            case "show", "":
                self._show()
            case "review", "":
                with suppress(KeyboardInterrupt):
                    self._review()
            case "hint" | "h", "":
                self._hint()
            case "ok", "":
                if self.hinted is None:
                    raise ColorcoreError('"ok" enters a hint: ask for one first')
                self._enter(self.hinted)
            case _:
                self._enter(self.tracker.read(line))

    def _keep(self, tracker: _NamedTracker) -> None:
        """Saves first, so that the file and the screen never differ."""
        if tracker.is_set_up:
            if (found := _contents(self.path)) not in (self.saved, None):
                self.tracker = records.load(self.path, _NamedTracker._from_json)
                self.saved = found
                self.hinted = None
                raise ColorcoreError("the file was changed elsewhere; the game goes on from there")
            text = f"{tracker._to_json()}\n".encode()
            records.write_atomically(self.path, text)
            self.saved = text
        self.tracker = tracker
        self.hinted = None

    def _enter(self, given: object) -> None:
        tracker = self.tracker.copy()
        tracker._enter(tracker.needs or "move", given)
        self._keep(tracker)
        if not isinstance(tracker._told[-1], tuple):
            print(f"{tracker.labels[-1]}. {tracker.in_words(len(tracker._told) - 1)}")

    def _list(self) -> None:
        for place, label in enumerate(self.tracker.labels):
            print(f"{label:>6}  {self.tracker.in_words(place)}")

    def _undo(self) -> None:
        tracker = self.tracker.copy()
        if not tracker._told:
            self.tracker = _ask_who_plays(tracker._rules, tracker._headers)
            return
        words = tracker.in_words(len(tracker._told) - 1)
        tracker._take_back()
        self._keep(tracker)
        print(f"taken back: {words}")

    def _fix(self, text: str) -> None:
        tracker = self.tracker.copy()
        changes = {}
        for change in text.split(";"):
            label, *rest = change.lower().split(maxsplit=1) or [""]
            if label not in tracker.labels or not rest:
                raise ColorcoreError('type "fix", an entry as "list" numbers it, and what is right')
            place = tracker.labels.index(label)
            changes[place] = tracker.read(rest[0], place)
        tracker._correct(changes, tracker._rules)
        self._keep(tracker)
        for place in changes:
            print(f"{tracker.labels[place]} is now: {tracker.in_words(place)}")

    def _mix(self, text: str) -> None:
        rules = self.tracker._rules
        mix = Counter(rules.tiles or _default_mix())
        if not text:
            _say(f"The mix has {mix.total()} tiles: {' '.join(map(str, mix.elements()))}")
            return
        draws = (entry for entry in self.tracker._told if isinstance(entry, tuple))
        seen = Counter(piece for draw in draws for piece in draw if isinstance(piece, Tile))
        tiles = typed.mix(text, mix, seen)
        self._change_rules(Rules(rules.removal, tiles.elements()))
        changes = [f"+{tile}" for tile in (tiles - mix).elements()]
        changes += [f"-{tile}" for tile in (mix - tiles).elements()]
        _say(f"The mix has {tiles.total()} tiles now: {' '.join(changes) or 'the same'}")
        if text.startswith("+") and "-" not in text and mix - tiles:
            _say('The tile that made room is a guess. "mix +rgb -rrg" names both.')

    def _removal(self, reading: str) -> None:
        if reading:
            self._change_rules(Rules(reading, self.tracker._rules.tiles))
        removal = self.tracker._rules.removal
        _say(f"The removal rule is {removal}: a tile must {_REMOVALS[removal]}.")

    def _change_rules(self, rules: Rules) -> None:
        tracker = self.tracker.copy()
        tracker.replace("rules", rules)
        self._keep(tracker)

    def _own_turn(self) -> View:
        if self.tracker.needs != "move" or self.tracker.view.current_player != self.tracker._player:
            raise ColorcoreError(f"hints are for your moves; expected {self.tracker._expected()}")
        return self.tracker.view

    def _hint(self) -> None:
        view = self._own_turn()
        hint = hints.hint(view, view.key())
        if isinstance(hint.move, (Place, Remove)):
            self._show(hint.move)
        _say(f"Try {_both_ways(hint.move)}. It {why_good(view, hint.move)}.")
        print(f'You are then {hint.odds}. "ok" enters it.')
        self.hinted = hint.move

    def _review(self) -> None:
        found = review(self.tracker._last_view)
        names = files.names_of(self.tracker)
        print(as_text(*found._sheet(names)))
        for line in found._explained(names):
            _say(_retyped(line))
        _say(f"For a page of it: colorcore review {shlex.quote(self.path)} --html review.html")


def _default_mix() -> list[Tile]:
    bag, _ = _native.order(Game())
    return sorted(map(Tile, bag))


def _contents(path: str) -> bytes | None:
    """`None` if there is no file yet, or an empty one."""
    with suppress(FileNotFoundError):
        return records.load(path, bytes) or None
    return None


def _check_writable(path: str) -> None:
    """Raises the `OSError` now, and not after the set-up has been typed."""
    was_there = Path(path).exists()
    records.write_atomically(path, b"")
    if not was_there:
        Path(path).resolve().unlink()


def _ask_who_plays(rules: Rules, headers: dict[str, Any]) -> _NamedTracker:
    while True:
        line = _input('Who plays, in turn order? Call yourself "me" (Ann, me, Bob)> ')
        if line.lower() in ("quit", "exit", "q"):
            raise _QuitError
        if line.lower() in ("help", "?"):
            print(_HELP)
            continue
        try:
            names, seat = typed.players(line)
            _say(f"{len(names)} players, in this order: {', '.join(names)}")
            return _NamedTracker._blank(len(names), seat, rules, {**headers, files.NAMES: names})
        except ColorcoreError as error:
            _say(str(error))


def track(file: str, removal: str | None, mix: str | None) -> None:
    """Goes on until "quit" or the end of the input. `removal` and `mix` replace those of a file."""
    path = checks.path(file)
    saved = _contents(path)
    tracker = None if saved is None else records.load(path, _NamedTracker._from_json)
    if tracker is None:
        _check_writable(path)
    old = Rules() if tracker is None else tracker._rules
    rules = Rules(removal or old.removal, old.tiles if mix is None else typed.tiles(mix))
    with suppress(EOFError):
        # Arrow keys then edit the line, and bring back one that was refused.
        with suppress(ImportError):
            import readline  # noqa: F401
        start = (
            "A new game" if tracker is None else f"Going on after {len(tracker.entries)} entries"
        )
        print(f'{start}. "help" lists the commands, and "undo" takes back an answer.')
        terminal = _Terminal(path, tracker or _ask_who_plays(rules, {}), saved)
        if terminal.tracker._rules != rules:
            terminal._change_rules(rules)
        terminal.run()
    print(f"\nThe game is in {one_line(file)}." if _contents(path) else "\nNothing was saved.")
