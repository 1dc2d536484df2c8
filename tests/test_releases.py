"""What version 1 stored, every later release must open and reproduce.

Add to tests/data/v1, but never change or regenerate what is there.
"""

import json

import pytest

import colorcore as cc
from colorcore.table import saves
from tests.games import DATA

V1 = DATA / "v1"


def text(name):
    return (V1 / name).read_text(encoding="utf-8")


def spelt(values):
    return " ".join(map(str, values))


def facts(position):
    seats = range(position.players)
    hands = map(position.cards, seats) if isinstance(position, cc.Game) else [position.hand]
    return {
        "turn": spelt([position.phase, position.current_player, position.actions_left]),
        "scores": spelt(position.scores),
        "board": spelt(position.board.placements),
        "tiles": [spelt(position.tiles(player)) for player in seats],
        "cards": list(map(spelt, hands)),
        "legal": len(position.legal_moves()),
    }


EXPECTED = json.loads(text("expected.json"))


def test_no_fixture_is_missing():
    assert {f"{path.parent.name}/{path.name}" for path in V1.glob("[gv]*/*")} == set(EXPECTED)
    assert len(EXPECTED) == 16


@pytest.mark.parametrize("name", EXPECTED)
def test_a_record_or_view_opens_and_is_written_the_same(name):
    position = (cc.Game if name.startswith("games") else cc.View).from_json(text(name))
    assert facts(position) == EXPECTED[name]
    assert json.loads(position.to_json()) == json.loads(text(name))


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.startswith("views")])
def test_a_view_is_that_of_its_game(name):
    assert cc.Game.load(V1 / name.replace("views", "games")).view(1) == cc.View.from_json(
        text(name)
    )


def test_a_save_of_the_table_has_its_seats():
    game, seats = saves.load(V1 / "table.json")
    assert game == cc.Game.load(V1 / "games" / "mid_turn.json")
    assert [seat.kind for seat in seats] == ["person", "easy", "hard"]
    assert [seat.name for seat in seats] == ["Sêat ①", "Easy bot", "Hard bot"]


def test_a_serialised_openspiel_state():
    pyspiel = pytest.importorskip("pyspiel")
    import colorcore.adapters.openspiel  # noqa: F401

    game, state = pyspiel.deserialize_game_and_state(text("openspiel.txt"))
    assert (game.num_players(), game.get_parameters()["removal"]) == (3, "edge")
    assert (state.is_chance_node(), len(state.legal_actions())) == (True, 15)
    assert state.information_state_string(0).splitlines()[-6:] == [
        *("0 plays GBY@-1,0/3", "0 plays RRG@-2,-2/1", "tile RGB", "tile BYY"),
        *("1 plays GGY@1,1/1", "1 plays GGB@3,-2/2"),
    ]


def test_seeded_deals():
    deals = list(map(json.loads, text("deals.jsonl").splitlines()))
    assert len(deals) == 12
    for deal in deals:
        game = cc.Game(deal["players"], seed=deal["seed"], rules=cc.Rules(**deal["rules"]))
        assert game == cc.Game.from_json(json.dumps(deal))
