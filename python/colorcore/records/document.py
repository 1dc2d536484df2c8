"""JSON as people and their editors really save it, read within limits."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, RecordError, one_line

MAX_BYTES = 4 * 2**20
MAX_NESTING = 100

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)

# A string, which may be cut off, or a bracket outside one.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)

_JSON_TYPES = {
    "Fields": "an object",
    "list": "a list",
    "str": "a string",
    "int": "a number",
    "float": "a fraction",
    "bool": "true or false",
    "NoneType": "null",
}


class Fields:
    """A JSON object. Keys match in any letter case, and a repeated one is refused when read."""

    __slots__ = ("_pairs",)

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        self._pairs = pairs

    def spellings(self, key: str) -> set[str]:
        """The names that stand for `key` here."""
        names = {name for name, _ in self._pairs}
        # The exact spelling wins, so that a user's own "Moves" may stand beside "moves".
        return names & {key} or {name for name in names if name.strip().lower() == key}

    def _values(self, key: str) -> list[Any]:
        spellings = self.spellings(key)
        return [value for name, value in self._pairs if name in spellings]

    def __contains__(self, key: str) -> bool:
        return any(value is not None for value in self._values(key))

    def __getitem__(self, key: str) -> Any:
        values = self._values(key)
        if not values:
            raise RecordError(f'"{key}" is missing')
        if len(values) > 1:
            raise RecordError(f'"{key}" is given {len(values)} times')
        return _whole(values[0])

    def get(self, key: str, missing: Any = None) -> Any:
        return missing if key not in self else self[key]  # noqa: SIM401

    def plain(self) -> dict[str, Any]:
        """As `json` reads it, to be written again."""
        return {name: _plain(value) for name, value in self._pairs}

    def others(self, keys: Collection[str]) -> dict[str, Any]:
        """The same, without what reading `keys` would take."""
        taken = {name for key in keys for name in self.spellings(key)}
        return {name: _plain(value) for name, value in self._pairs if name not in taken}

    def integer(self, key: str) -> int:
        value = self[key]
        if type(value) is not int:
            raise RecordError(f'"{key}" must be a whole number, not {spelt(value)}')
        return value

    def check_format(self, name: str, latest: int) -> None:
        found = self["format"]
        if not isinstance(found, str) or found.strip().lower() != name:
            raise RecordError(f'"format" must be "{name}", not {spelt(found)}')
        version = self.integer("version")
        if version > latest:
            raise RecordError(
                f'"version" {spelt(version)} is newer than version {latest}, the latest that this '
                "colorcore reads; upgrade colorcore"
            )
        if version < 1:
            raise RecordError(f'"version" must be at least 1, not {spelt(version)}')

    def has_section(self, key: str, mark: str) -> bool:
        """Whether an optional section is there. In another spelling it must hold the key `mark`.

        So a user's own "Start", with a time in it, stays theirs.
        """
        if any(name == key for name, _ in self._pairs):
            return key in self
        return any(isinstance(value, Fields) and mark in value for value in self._values(key))

    def section(self, key: str, known: Collection[str]) -> dict[str, Any]:
        """The object under `key`. An unknown key in it is refused: it may be a misspelling."""
        inner = self[key]
        if not isinstance(inner, Fields):
            raise RecordError(f'"{key}" must be an object')
        with reading(f'"{key}"'):
            seen: set[str] = set()
            for name, _ in inner._pairs:
                plain = name.strip().lower()
                if plain not in known:
                    raise RecordError(f"unknown key {spelt(name)}; the keys are {', '.join(known)}")
                if plain in seen:
                    raise RecordError(f'"{plain}" is given twice')
                seen.add(plain)
            return {name: inner[name] for name in known if name in inner}


def _whole(value: Any) -> Any:
    """Spreadsheets and JavaScript do not tell 2.0 from 2."""
    if isinstance(value, list):
        return list(map(_whole, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value.plain() if isinstance(value, Fields) else value


def spelt(value: object) -> str:
    """A value for a message, as the record has it."""
    if isinstance(value, (Fields, list)):
        return "a list" if isinstance(value, list) else "an object"
    text = one_line(json.dumps(value[:41] if isinstance(value, str) else value, ensure_ascii=False))
    return text if len(text) <= 40 else f"{text[:37]}..."


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Reports whatever goes wrong in the block as a fault of this place in the record."""
    try:
        yield
    except (ColorcoreError, TypeError) as error:
        cause = str(error)
        if isinstance(error, TypeError):
            start, _, found = cause.rpartition(" ")
            cause = f"{start} {_JSON_TYPES.get(found, found)}"
        raise RecordError(f"{place}: {cause}") from (error.__cause__ or error)


def _decode(data: bytes) -> str:
    # Here, since a pickle or a string needs no decoding, and the import is slow.
    import chardet

    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise RecordError("a record is text, and this is not")
    try:
        # A stray byte in a user's notes is kept, and does not cost them the game.
        return data.decode(encoding, errors="surrogateescape")
    except UnicodeDecodeError as error:
        raise RecordError(f"the text is not valid {encoding.lower()}: {error.reason}") from None


def _check_nesting(text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return
    depth = 0
    for token in _TOKEN.finditer(text):
        letter = text[token.start()]
        depth += (letter in "[{") - (letter in "]}")
        if depth > MAX_NESTING:
            raise RecordError(f"the JSON is nested more than {MAX_NESTING} levels deep")


def _integer(text: str) -> float | int:
    """Python refuses thousands of digits, which a user's own key may have."""
    try:
        return int(text)
    except ValueError:
        return float(text)


def parse(text: str | bytes) -> Fields:
    if not isinstance(text, (str, bytes, bytearray)):
        raise checks.wrong_type("a record", "a string or bytes", text)
    if len(text) > MAX_BYTES:
        raise RecordError(f"a record is at most {MAX_BYTES // 2**20} MiB")
    text = text if isinstance(text, str) else _decode(bytes(text))
    # A byte-order mark, also as Windows-1252 spells that of UTF-8.
    text = text.lstrip("\ufeff").removeprefix("ï»¿")
    if not text.strip():
        raise RecordError("the record is empty")
    _check_nesting(text)
    try:
        document = json.loads(text, object_pairs_hook=Fields, parse_int=_integer, strict=False)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + 20]
        where = (
            f"line {error.lineno}, column {error.colno}, {f'at {rest!r}' if rest else 'the end'}"
        )
        raise RecordError(f"not valid JSON ({where}): {error.msg.removesuffix(' at')}") from None
    if not isinstance(document, Fields):
        raise RecordError("a record must be a JSON object")
    return document
