"""Who sits at the table."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.table.levels import LEVELS

PERSON = "person"
GUEST = "guest"
KINDS = (PERSON, GUEST, *LEVELS)
MAX_NAME = 24

# Controls, lone surrogates and line ends, which would upset a terminal or a file.
_UNFIT = ("Cc", "Cs", "Zl", "Zp")


@dataclass(frozen=True)
class Seat:
    """`kind` is one of `KINDS`, or what the registry calls a bot of the host's."""

    name: str
    kind: str

    @property
    def is_bot(self) -> bool:
        return self.kind not in (PERSON, GUEST)


def title(kind: str) -> str:
    """What a seat of this kind is called, with room for a number."""
    if kind in LEVELS:
        return f"{kind.title()} bot"
    usual = {PERSON: "Player", GUEST: "Guest"}.get(kind, kind.rpartition(":")[2])
    return usual[: MAX_NAME - 2]


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise checks.wrong_type("a name", "a string", name)
    if len(name.strip()) > MAX_NAME:
        raise SetupError(f"a name is at most {MAX_NAME} characters, not {len(name.strip())}")
    if any(unicodedata.category(letter) in _UNFIT for letter in name.strip()):
        raise SetupError(f"a name may hold no control character: {checks.shown(name)}")
    return name.strip()


def checked_kind(kind: object, offered: Collection[str] = ()) -> str:
    """One of `KINDS`, or of the host's bots that are `offered`. It never names code to run."""
    if isinstance(kind, str) and kind in offered:
        return kind
    return checks.word("a seat", kind, [*KINDS, *offered])


def seated(
    kinds: Sequence[object], names: Sequence[object] | None = None, offered: Collection[str] = ()
) -> tuple[Seat, ...]:
    """Checked seats. One without a name is called after its kind."""
    checks.integer("the number of seats", len(kinds), 2, 4)
    known = [checked_kind(kind, offered) for kind in kinds]
    if names is not None and len(names) != len(known):
        raise SetupError(f"there are {len(known)} seats, but {len(names)} names")
    seats = []
    titles = list(map(title, known))
    for place, name in enumerate(names or [""] * len(known)):
        usual = titles[place]
        count = f" {titles[: place + 1].count(usual)}" if titles.count(usual) > 1 else ""
        seats.append(Seat(_checked_name(name) or _checked_name(usual + count), known[place]))
    return tuple(seats)


def usual_seats(players: int) -> tuple[Seat, ...]:
    """One person against bots."""
    return seated([PERSON] + ["medium"] * (players - 1))
