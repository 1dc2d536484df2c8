"""The vectors in tests/data, on the core and on the reference."""

import json

import pytest

import colorcore as cc
from colorcore import reference
from tests.games import DATA
from tests.profiles import long, mostly_long


def read(name):
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def each(name, vectors):
    return pytest.mark.parametrize(name, vectors, ids=range(1, len(vectors) + 1))


FIELDS, GAMES, PERFTS = read("fields.jsonl"), read("games.jsonl"), read("perft.jsonl")


def names(moves):
    return sorted(map(str, moves))


def reference_start(record):
    return reference.Position.deal(
        record["players"], record["bag"], record["deck"], record["rules"]["removal"]
    )


def test_no_vector_is_missing():
    assert (len(FIELDS), len(GAMES), len(PERFTS)) == (108, 54, 6)


@each("vector", FIELDS)
def test_core_field(vector):
    board = cc.Board(vector["tiles"])
    assert tuple(board.largest_regions()) == tuple(vector["largest"][color] for color in "RGBY")
    assert len(board.spots()) == vector["spots"]
    for removal in ("slide", "edge"):
        assert names(board.removable(removal)) == sorted(vector[removal])


@each("vector", FIELDS)
def test_core_splits(vector):
    board = cc.Board(vector["tiles"])
    mix = [str(place.tile) for place in board.placements]
    game = cc.Game.from_position(
        board,
        tiles=[[], []],
        cards=[[], []],
        scores=[0, 0],
        phase="dismantle",
        current_player=0,
        rules=cc.Rules(tiles=mix + ["RGB"] * (32 - len(mix))),
    )
    removals = ["x{},{}".format(*place.cell) for place in board.placements]
    splits = [move for move in removals if game.why_illegal(move) == "splits"]
    assert sorted(splits) == sorted(vector["splits"])


@each("vector", FIELDS)
def test_reference_field(vector):
    field = reference.Field.of(map(reference.parse_move, vector["tiles"]))
    assert field.sizes == vector["largest"]
    assert len(field.spots) == vector["spots"]
    splits = [reference.Remove(field.tiles[index].cell) for index in field.splitting]
    assert names(splits) == sorted(vector["splits"])
    for removal in ("slide", "edge"):
        assert names(field.removable(removal)) == sorted(vector[removal])


@each("vector", GAMES)
def test_core_game(vector):
    record = vector["record"]
    game = cc.Game.from_json(json.dumps({**record, "moves": []}))
    for move, step in zip(record["moves"], vector["steps"], strict=True):
        assert [game.current_player, len(game.legal_actions())] == step
        game.play(move)
    assert game.is_over
    assert list(game.scores) == vector["scores"]
    assert game == cc.Game.from_json(json.dumps(record))


@each("vector", mostly_long(GAMES, 5))
def test_reference_game(vector):
    position = reference_start(vector["record"])
    for move, step in zip(vector["record"]["moves"], vector["steps"], strict=True):
        assert [position.mover, len(position.legal_moves())] == step
        position = position.after(reference.parse_move(move))
    assert position.phase == "over"
    assert list(position.scores) == vector["scores"]


def core_perft(game, depth):
    actions = game.legal_actions()
    if depth == 1:
        return len(actions)
    total = 0
    for action in actions:
        game.play(action)
        total += core_perft(game, depth - 1)
        game.undo()
    return total


def reference_perft(position, depth):
    if depth == 1:
        return len(reference.legal_actions(position))
    return sum(reference_perft(position.after(move), depth - 1) for move in position.legal_moves())


@each("vector", PERFTS)
def test_core_perft(vector):
    game = cc.Game.from_json(json.dumps(vector["record"]))
    counts = vector["counts"]
    assert [core_perft(game, depth + 1) for depth in range(len(counts))] == counts


@each("vector", [long(PERFTS[0]), *PERFTS[1:]])
def test_reference_perft(vector):
    position = reference_start(vector["record"])
    for move in vector["record"]["moves"]:
        position = position.after(reference.parse_move(move))
    counts = vector["counts"]
    assert [reference_perft(position, depth + 1) for depth in range(len(counts))] == counts
