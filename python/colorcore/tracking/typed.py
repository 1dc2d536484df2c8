"""Reading what a person types at the table. These are short forms; the core reads the notation."""

import re

from colorcore.base import checks
from colorcore.base.errors import NotationError, SetupError
from colorcore.engine.moves import Move, parse_move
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
_CELL = re.compile(r"x?\s*(\W?\d+)[\s,]+(\W?\d+)", re.I)
_CARD = re.compile("^([a-z])>?([a-z]):?([a-z])$", re.I)
# A tile that points down has two hexagons on top, and its name begins at the left one.
_TURNS = {"v": "0", "^": "1"}


def cleaned(line: str) -> str:
    return _INVISIBLE.sub("", line).strip()


def move(text: str) -> Move:
    """Notation, or `rgb 1,2 v` to lay a tile, or `1,2` to remove one."""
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


def players(text: str) -> tuple[list[str], int]:
    """The names in the order of play, and the place of "me" among them."""
    given = [name.strip() for name in (text.split(",") if "," in text else text.split())]
    given = list(filter(None, given))
    own = [seat for seat, name in enumerate(given) if name.lower() in ("me", "i", YOU)]
    if not 2 <= len(given) <= 4 or len(own) != 1:
        raise SetupError('name 2 to 4 players, one of them "me", as in: Ann, me, Bob')
    given[own[0]] = YOU
    return [seat.name for seat in seated([PERSON] * len(given), given)], own[0]
