"""The formats `colorcore-game` and `colorcore-view`."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import RecordError, SetupError
from colorcore.engine.layout import checked_layout
from colorcore.engine.moves import parse_move
from colorcore.engine.pieces import Card, Tile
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


def write_settings(name: str, players: int, rules: RulesPair) -> dict[str, Any]:
    """The keys that each format begins with."""
    return {"format": name, "version": VERSION, "players": players, "rules": write_rules(rules)}


def _preamble(name: str, source: _native.GameOrView) -> dict[str, Any]:
    preamble = write_settings(name, source.players, _native.rules(source))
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


def read_settings(fields: Fields, name: str) -> tuple[int, Rules]:
    """The players and the rules of a file that must have the format `name`."""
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
    return players, settings


def read_player(fields: Fields, players: int) -> int:
    player = fields.integer("player")
    with reading('"player"'):
        return checks.integer("it", player, 0, players - 1)


def _read_preamble(fields: Fields, name: str) -> _Dealer:
    players, settings = read_settings(fields, name)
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
    _entries(fields, "moves", lambda move: game.play(parse_move(move)), "move")
    return game, _headers(fields)


def _check_seen(given: Sequence[str | None], seen: Sequence[str | None], player: int) -> None:
    fault = f"it is not what player {player} sees after the moves"
    if len(given) != len(seen):
        raise RecordError(f"{fault}: it must have {len(seen)} entries, not {len(given)}")
    for number, (found, right) in enumerate(zip(given, seen, strict=True), 1):
        if found != right:
            raise RecordError(f"{fault}: entry {number} cannot be {spelt(found)}")


def _told_draws(
    tracker: _native.Tracker, drawn: list[str], dealt: list[str | None], player: int
) -> _native.Tracker:
    """The tracker after the draws that are due."""
    while (due := tracker.due()) and due[0] != "move":
        need, _, first, end = due
        key, given = ("drawn", drawn) if need == "tiles" else ("dealt", dealt)
        with reading(f'"{key}"'):
            names = given[first:end]
            if len(given) < end or None in names:
                lacking = first + [*names, None].index(None) + 1
                fault = "cannot be null" if None in names else "is missing"
                raise RecordError(f"it is not what player {player} sees: entry {lacking} {fault}")
            tracker = (tracker.draw if need == "tiles" else tracker.deal)(list(map(str, names)))
    return tracker


def read_view(text: str | bytes) -> _native.View:
    fields = parse(text)
    like = _read_preamble(fields, VIEW)(None, None)
    drawn = _entries(fields, "drawn", lambda name: Tile(name).name, '"drawn", tile')
    dealt = _entries(
        fields, "dealt", lambda name: None if name is None else Card(name).name, '"dealt", card'
    )
    player = read_player(fields, like.players)
    tracker = _told_draws(_native.Tracker(like, player), drawn, dealt, player)
    for number, move in enumerate(_entries(fields, "moves", parse_move, "move"), 1):
        try:
            tracker = tracker.play(str(move))
        except ValueError:
            with reading(f"move {number}"):
                raise
        tracker = _told_draws(tracker, drawn, dealt, player)
    view = tracker.view()
    assert view is not None, "no draw is due"
    # The lists must hold nothing else, and be in the one order that equal views share.
    tiles, cards = _native.seen(view)
    with reading('"drawn"'):
        _check_seen(drawn, tiles, player)
    with reading('"dealt"'):
        _check_seen(dealt, cards, player)
    return view
