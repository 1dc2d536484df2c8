"""Who sits at the table."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from colorcore import bots
from colorcore.base import checks
from colorcore.base.errors import SetupError

PERSON = "person"
KINDS = (PERSON, "easy", "medium", "hard")
MAX_NAME = 24
THINKING_SECONDS = 0.5

# Controls, lone surrogates and line ends, which would upset a terminal or a file.
_UNFIT = ("Cc", "Cs", "Zl", "Zp")


@dataclass(frozen=True)
class Seat:
    name: str
    kind: str

    @property
    def is_person(self) -> bool:
        return self.kind == PERSON


def bot_for(kind: str, seed: int | None) -> bots.Bot:
    if kind == "easy":
        return bots.RandomBot(seed)
    if kind == "medium":
        return bots.GreedyBot(seed)
    return bots.SearchBot(seconds=THINKING_SECONDS, seed=seed)


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise checks.wrong_type("a name", "a string", name)
    if len(name.strip()) > MAX_NAME:
        raise SetupError(f"a name is at most {MAX_NAME} characters, not {len(name.strip())}")
    if any(unicodedata.category(letter) in _UNFIT for letter in name.strip()):
        raise SetupError(f"a name may hold no control character: {checks.shown(name)}")
    return name.strip()


def seated(kinds: Sequence[object], names: Sequence[object] | None = None) -> tuple[Seat, ...]:
    """Checked seats. One without a name is called after its kind."""
    checks.integer("the number of seats", len(kinds), 2, 4)
    known = [checks.word("a seat", kind, KINDS) for kind in kinds]
    if names is not None and len(names) != len(known):
        raise SetupError(f"there are {len(known)} seats, but {len(names)} names")
    seats = []
    for place, (kind, name) in enumerate(zip(known, names or [""] * len(known), strict=True)):
        count = f" {known[: place + 1].count(kind)}" if known.count(kind) > 1 else ""
        usual = f"Player{count}" if kind == PERSON else f"{kind.title()} bot{count}"
        seats.append(Seat(_checked_name(name) or usual, kind))
    return tuple(seats)


def usual_seats(players: int) -> tuple[Seat, ...]:
    """One person against bots."""
    return seated([PERSON] + ["medium"] * (players - 1))
