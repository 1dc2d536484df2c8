"""A record's other keys, as `game.headers`."""

import copy
import datetime
import json
import pickle

import pytest

import colorcore as cc
from tests.games import advanced, building, copies, edited, played

HEADERS = {
    "notes": "Zoë\n雪",
    "seats": [{"name": "Ann", "kind": "guest"}, {"name": "Bo", "kind": "easy"}],
    "Players": ["north", "south"],
    "Start": {"hour": 10},
    "numbers": [2.0, 1e300, 10**200, None, True],
}


class Annotated(cc.Game):
    pass


@pytest.mark.parametrize("game", [played(9), advanced(building(), 3)])
def test_load_and_save_keep_them_exactly(game, tmp_path):
    path = tmp_path / "game.json"
    path.write_text(edited(game, **HEADERS))
    loaded = cc.Game.load(path)
    assert (loaded, loaded.headers) == (game, HEADERS)
    loaded.save(path)
    assert path.read_text() == f"{edited(game, **HEADERS)}\n"


def test_the_records_own_keys_are_none_in_any_spelling():
    record = json.loads(advanced(building(), 3).to_json())
    shouted = {f" {key.upper()}": value for key, value in record.items()}
    assert cc.Game.from_json(json.dumps(shouted)).headers == {}
    assert cc.Game.from_json(edited(played(1), start=None)).headers == played(1).headers == {}


@pytest.mark.parametrize("kind", [cc.Game, Annotated])
def test_every_copy_has_its_own(kind):
    game = kind(seed=1)
    headers = game.headers = {"date": datetime.date(2026, 1, 2), "notes": ["first"]}
    for other in (game.copy(), game.recolored("RGBY"), *copies(game)):
        other.play(other.actions[0])
        other.undo()
        assert other.headers == headers
        other.headers["more"] = 1
    for deep in (copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        deep.headers["notes"].append("second")
    assert game.headers == {"date": datetime.date(2026, 1, 2), "notes": ["first"]}


def test_no_view_has_them():
    view = cc.Game.from_json(edited(played(3), notes="Bo holds R>G:B")).view(0)
    assert not hasattr(view, "headers")
    assert (view.to_json(), view.sample(0).headers) == (played(3).view(0).to_json(), {})


def test_they_can_be_assigned():
    game = played(0)
    game.headers = {"a": 1}
    game.headers |= {"b": 2}
    with pytest.raises(TypeError, match="headers must be a dict"):
        game.headers = "c"
    assert game.headers == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("headers", "error", "cause"),
    [
        ({"moves": 3}, cc.SetupError, '"moves", which is a key of the record'),
        ({"start": "10:30"}, cc.SetupError, '"start", which is a key'),
        ({"Start": {"board": 1}}, cc.SetupError, '"Start", which is a key'),
        ({1: "a"}, TypeError, "a key of headers must be a string"),
        ({"day": datetime.date(2026, 1, 2)}, TypeError, "headers cannot be written: .* date"),
        ({"film": "x" * 2**22}, cc.SetupError, "at most 4 MiB"),
        ({"deep": json.loads("[" * 100 + "]" * 100)}, cc.SetupError, "more than 100 levels"),
    ],
)
def test_those_that_would_not_come_back_are_refused(headers, error, cause, tmp_path):
    played(1).save(path := tmp_path / "game.json")
    game = played(2)
    game.headers = headers
    with pytest.raises(error, match=cause):
        game.save(path)
    assert cc.Game.load(path) == played(1)
