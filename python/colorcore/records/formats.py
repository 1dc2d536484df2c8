"""The formats `colorcore-game` and `colorcore-view`."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import RecordError, SetupError
from colorcore.engine.layout import checked_layout
from colorcore.engine.moves import parse_move
from colorcore.engine.pieces import CARDS, Card, Tile
from colorcore.engine.rules import Rules, RulesPair, checked_players, rules_pair
from colorcore.records.document import Fields, parse, reading, spelt

GAME = "colorcore-game"
VIEW = "colorcore-view"
VERSION = 1

_GAME_KEYS = ("format", "version", "players", "rules", "bag", "deck", "moves")
_START_NEEDS = ("board", "tiles", "cards", "scores", "phase", "current_player")
_START_KEYS = (*_START_NEEDS, "actions_left", "played_cards")

# Starts the record's game with this bag and deck.
_Dealer = Callable[[list[str] | None, list[str] | None], _native.Game]


def write_rules(rules: RulesPair) -> dict[str, Any]:
    """The `"rules"` of a record or a run. The default mix is left out."""
    removal, tiles = rules
    return {"removal": removal} if tiles is None else {"removal": removal, "tiles": tiles}


def read_rules(fields: Fields) -> dict[str, Any]:
    return fields.section("rules", ("removal", "tiles"))


def _preamble(name: str, source: _native.GameOrView) -> dict[str, Any]:
    rules = write_rules(_native.rules(source))
    preamble = {"format": name, "version": VERSION, "players": source.players, "rules": rules}
    start = _native.layout(source)
    return preamble if start is None else {**preamble, "start": start}


def _headers(fields: Fields) -> dict[str, Any]:
    """The top-level keys that are the user's."""
    has_start = fields.has_section("start", "board") or fields.spellings("start") == {"start"}
    return fields.others([*_GAME_KEYS, "start"] if has_start else _GAME_KEYS)


def _with_headers(record: dict[str, Any], headers: Mapping[str, Any]) -> str:
    """Refuses headers that would not come back, or would spoil the record."""
    for key in headers:
        if not isinstance(key, str):
            raise checks.wrong_type("a key of headers", "a string", key)
    try:
        text = json.dumps({**record, **headers})
        kept = _headers(parse(text))
    except (TypeError, ValueError, RecursionError) as error:
        kind = TypeError if isinstance(error, TypeError) else SetupError
        raise kind(f"the headers cannot be written: {error}") from error
    for key in headers.keys() - kept.keys():
        raise SetupError(f"the headers cannot have {spelt(key)}, which is a key of the record")
    return text


def write_game(game: _native.Game, headers: Mapping[str, Any]) -> str:
    # Another thread may play meanwhile, but that changes only the moves, which are read at once.
    bag, deck = _native.order(game)
    record = {**_preamble(GAME, game), "bag": bag, "deck": deck, "moves": _native.history(game)}
    return _with_headers(record, headers) if headers else json.dumps(record)


def write_view(view: _native.View) -> str:
    preamble = _preamble(VIEW, view)
    if "start" in preamble:
        preamble["start"]["cards"] = [len(hand) for hand in preamble["start"]["cards"]]
    drawn, dealt = _native.seen(view)
    seen = {"player": view.player, "drawn": drawn, "dealt": dealt, "moves": _native.history(view)}
    return json.dumps({**preamble, **seen})


def _check_spelling(layout: dict[str, Any]) -> None:
    """The core would refuse the same, but could not say under which key."""
    hands = (hand for hand in layout["cards"] if isinstance(hand, list))
    lists: list[tuple[str, Callable[[str], object], Iterable[str]]] = [
        ("board", parse_move, layout["board"]),
        ("tiles", Tile, chain(*layout["tiles"])),
        ("cards", Card, chain(*hands)),
        ("played_cards", Card, layout["played_cards"]),
    ]
    for key, read, names in lists:
        with reading(f'"{key}"'):
            for name in names:
                read(name)


def _read_preamble(fields: Fields, name: str) -> _Dealer:
    fields.check_format(name, VERSION)
    players = fields.integer("players")
    given_rules = read_rules(fields)
    with reading('"players"'):
        checks.players(players)
    with reading('"rules"'):
        if "removal" not in given_rules:
            raise RecordError('"removal" is missing')
        settings = Rules(**given_rules)
        checked_players(players, settings)
    rules = rules_pair(settings)
    if not fields.has_section("start", "board"):
        return lambda bag, deck: _native.deal(players, rules, 0, bag, deck)

    start = fields.section("start", _START_KEYS)
    with reading('"start"'):
        for key in _START_NEEDS:
            if key not in start:
                raise RecordError(f'"{key}" is missing')
        layout = checked_layout(**start)
        _check_spelling(layout)
        seats = _native.from_layout(layout, rules, 0, None, None).players
        if seats != players:
            raise RecordError(f'it has {seats} players, but "players" is {players}')
        if any(isinstance(hand, int) != (name == VIEW) for hand in layout["cards"]):
            raise RecordError(f'"cards" must hold {"numbers" if name == VIEW else "every card"}')
    return lambda bag, deck: _native.from_layout(layout, rules, 0, bag, deck)


def _entries(fields: Fields, key: str, read: Callable[[Any], Any], noun: str) -> list[Any]:
    """Calls `read` on each entry of a list, and says which entry it refused."""
    given = fields[key]
    with reading(f'"{key}"'):
        entries = checks.items("it", given)
    for number, entry in enumerate(entries, 1):
        try:
            entries[number - 1] = read(entry)
        except (ValueError, TypeError):
            with reading(f"{noun} {number}"):
                raise
    return entries


def _replay(fields: Fields, game: _native.Game) -> _native.Game:
    _entries(fields, "moves", lambda move: game.play(parse_move(move)), "move")
    return game


def read_game(text: str | bytes) -> tuple[_native.Game, dict[str, Any]]:
    """The game, and its headers."""
    fields = parse(text)
    deal = _read_preamble(fields, GAME)
    bag = _entries(fields, "bag", lambda name: Tile(name).name, '"bag", tile')
    deck = _entries(fields, "deck", lambda name: Card(name).name, '"deck", card')
    with reading('"bag"'):
        deal(bag, None)
    with reading('"deck"'):
        game = deal(bag, deck)
    return _replay(fields, game), _headers(fields)


def _completed(seen: list[str | None], whole: list[str]) -> list[str]:
    """`whole`, with what was seen in its places. The rest is filler, which the view forgets."""
    if len(seen) > len(whole):
        raise RecordError(f"it has {len(seen)} entries, but only {len(whole)} can be drawn")
    known = Counter(name for name in seen if name)
    for name in known - Counter(whole):
        raise RecordError(f"it has {known[name]} of {name}, but {whole.count(name)} can be drawn")
    rest = (Counter(whole) - known).elements()
    return [name or next(rest) for name in seen] + list(rest)


def _check_seen(given: Sequence[str | None], seen: Sequence[str | None], player: int) -> None:
    fault = f"it is not what player {player} sees after the moves"
    if len(given) != len(seen):
        raise RecordError(f"{fault}: it must have {len(seen)} entries, not {len(given)}")
    for number, (found, right) in enumerate(zip(given, seen, strict=True), 1):
        if found != right:
            # `right` may be filler, so it is not named.
            raise RecordError(f"{fault}: entry {number} cannot be {spelt(found)}")


def read_view(text: str | bytes) -> _native.View:
    fields = parse(text)
    deal = _read_preamble(fields, VIEW)
    drawn = _entries(fields, "drawn", lambda name: Tile(name).name, '"drawn", tile')
    dealt = _entries(
        fields, "dealt", lambda name: None if name is None else Card(name).name, '"dealt", card'
    )
    any_deal = deal(None, None)
    player = fields.integer("player")
    with reading('"player"'):
        checks.integer("it", player, 0, any_deal.players - 1)
    with reading('"drawn"'):
        bag = _completed(drawn, _native.order(any_deal)[0])
    with reading('"dealt"'):
        unplayed = [name for name in CARDS if name not in _native.played_cards(any_deal)]
        game = deal(bag, _completed(dealt, unplayed))
    view = _replay(fields, game).view(player)
    tiles, cards = _native.seen(view)
    with reading('"drawn"'):
        _check_seen(drawn, tiles, player)
    with reading('"dealt"'):
        _check_seen(dealt, cards, player)
    return view
