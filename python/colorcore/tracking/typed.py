"""Reading what a person types at the table. These are short forms; the core reads the notation."""

import re
from collections import Counter

from colorcore.base import checks
from colorcore.base.errors import NotationError, SetupError
from colorcore.engine.moves import Move, Score, parse_move
from colorcore.engine.pieces import Card, Tile
from colorcore.table.seats import PERSON, seated

# The player's own name, and so what the terminal calls them.
YOU = "you"

# Byte-order marks and zero-width spaces, which come with pasted text.
_INVISIBLE = re.compile("[\ufeff\u200b]")
_SEPARATORS = re.compile(r"[\s,;]")
_PLACEMENT = re.compile(
    r"([a-z]{3})[\s@]*([^\s,]+)[\s,]+([^\s/v^]+)[\s/]*(v|\^|(?<=[\s/])\d)", re.I
)
_HALF_A_PLACEMENT = re.compile(r"[rgby]{3}[\s@]*\W?\d+[\s,]+\W?\d+", re.I)
_CELL = re.compile(r"x?\s*(\W?\d+)[\s,]+(\W?\d+)", re.I)
_BRACKETED_CELL = re.compile(r"\(([^()]*,[^()]*)\)")
_CARD = re.compile("^([a-z])>?([a-z]):?([a-z])$", re.I)
_AND = re.compile(r"\s(?:and|&)\s", re.I)
_MIX_CHANGE = re.compile(r"([-+\u2212\u2013])([^-+\u2212\u2013]*)")
# A tile that points down has two hexagons on top, and its name begins at the left one.
_TURNS = {"v": "0", "^": "1"}


def cleaned(line: str) -> str:
    return _INVISIBLE.sub("", line).strip()


def move(text: str, *, building: bool = True) -> Move:
    """Notation, or `rgb 1,2 v` to lay a tile, or `1,2` to remove one.

    Three letters are a card once the building is over. Before that they could be a tile.
    """
    text = _BRACKETED_CELL.sub(r" \1 ", text).strip()
    if re.fullmatch("[rgby]{3}", text, re.I):
        if not building:
            return Score(*cards(text))
        card = "a card, type {}>{}:{}".format(*text)
        tile = f"a tile, add its cell and v or ^, as in {text} 1,2 v"
        raise NotationError(f"for {tile}" + (f"; for {card}" if len({*text.lower()}) == 3 else ""))
    if _HALF_A_PLACEMENT.fullmatch(text):
        raise NotationError("add v if the tile has two hexagons on top, or ^ if it has one")
    if found := _PLACEMENT.fullmatch(text):
        tile, q, r, turn = found.groups()
        return parse_move(f"{tile}@{q},{r}/{_TURNS.get(turn.lower(), turn)}")
    if found := _CELL.fullmatch(text):
        return parse_move("x{},{}".format(*found.groups()))
    try:
        return parse_move(text)
    except NotationError:
        if "@" in text or ">" in text:
            raise
        forms = "type rgb 1,2 v or rgb 1,2 ^ to lay a tile, 1,2 to remove one, or r>b:g for a card"
        raise NotationError(f"{checks.shown(text)} is no move and no command: {forms}") from None


def _pieces(text: str, pattern: str) -> list[str]:
    """The names in a list. Each has three colours, so spaces and commas do not matter."""
    return re.findall(f"{pattern}|.+", _SEPARATORS.sub("", text), re.I)


def tiles(text: str) -> list[Tile]:
    return list(map(Tile, _pieces(text, "...")))


def cards(text: str) -> list[Card]:
    """Each in notation, or as its three letters."""
    names = _pieces(text, "[a-z]>?[a-z]:?[a-z]")
    return [Card(_CARD.sub(r"\1>\2:\3", name)) for name in names]


def mix(text: str, old: Counter[Tile], seen: Counter[Tile]) -> Counter[Tile]:
    """A whole mix, or changes such as `+rgb -rrg`. With no `-`, tiles not yet `seen` make room."""
    changes = _MIX_CHANGE.findall(text)
    if not changes or text[0].isalpha():
        return Counter(tiles(text))
    added = Counter(tile for sign, names in changes if sign == "+" for tile in tiles(names))
    dropped = Counter(tile for sign, names in changes if sign != "+" for tile in tiles(names))
    new = old + added
    if lacking := dropped - new:
        raise SetupError(f"the mix has no {min(lacking)} to take out")
    while not dropped and new.total() > old.total():
        unseen = [tile for tile, _ in (new - seen).most_common() if tile not in added]
        if not unseen:
            break
        new[unseen[0]] -= 1
    return new - dropped


def players(text: str) -> tuple[list[str], int]:
    """The names in the order of play, and the place of "me" among them."""
    text = _AND.sub("," if "," in text else " ", text)
    given = [name.strip() for name in (text.split(",") if "," in text else text.split())]
    given = list(filter(None, given))
    own = [seat for seat, name in enumerate(given) if name.lower() in ("me", "i", YOU)]
    if not 2 <= len(given) <= 4 or len(own) != 1:
        raise SetupError('name 2 to 4 players, one of them "me", as in: Ann, me, Bob')
    given[own[0]] = YOU
    return [seat.name for seat in seated([PERSON] * len(given), given)], own[0]
