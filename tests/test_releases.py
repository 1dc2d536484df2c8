"""What version 1 stored, every later release must open and reproduce.

Add to tests/data/v1, but never change or regenerate what is there. Pickles name the modules that
their classes are in, so those names must stay importable.
"""

import json
import pickle

import numpy as np
import pytest

import colorcore as cc
from colorcore.table import saves
from tests.games import BOX, DATA, ROW, view_of

V1 = DATA / "v1"


def text(name):
    return (V1 / name).read_text(encoding="utf-8")


def unpickled(name):
    return pickle.loads((V1 / "pickles" / f"{name}.pickle").read_bytes())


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
RESULTS = json.loads(text("results.json"))
VALUES = {
    "color": cc.Color.BLUE,
    "phase": cc.Phase.DISMANTLE,
    "reason": cc.Reason.SPLITS,
    "tile": cc.Tile("RBG"),
    "card": cc.Card("R>B:G"),
    "place": cc.Place("RRY", (-1, 0), 4),
    "remove": cc.Remove((2, -3)),
    "score": cc.Score("Y>G:R"),
    "rules": cc.Rules("edge", BOX[::3]),
    "board": cc.Board(ROW),
}
ERRORS = {
    "colorcore_error": cc.ColorcoreError("base"),
    "illegal_move_error": cc.IllegalMoveError("x2,0 would split the field", "splits"),
    "notation_error": cc.NotationError("notation"),
    "setup_error": cc.SetupError("setup"),
    "record_error": cc.RecordError("record"),
    "bot_error": cc.BotError("bot", 1, "{}"),
}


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


@pytest.mark.parametrize("name", VALUES)
def test_a_pickled_value(name):
    value = unpickled(name)
    assert (value, repr(value)) == (VALUES[name], repr(VALUES[name]))


@pytest.mark.parametrize("name", ERRORS)
def test_a_pickled_error(name):
    error, expected = unpickled(name), ERRORS[name]
    assert (type(error), str(error), vars(error)) == (type(expected), str(expected), vars(expected))


@pytest.mark.parametrize("name", ["dismantling", "by_hand"])
def test_a_pickled_game_and_view(name):
    game = cc.Game.load(V1 / "games" / f"{name}.json")
    assert unpickled(f"game_{name}") == game
    assert unpickled(f"view_{name}") == game.view(1)


def test_a_pickled_batch_has_its_games_and_its_deals_to_come():
    batch = unpickled("batch")
    games = [batch[row] for row in range(len(batch))]
    batch.reset()
    games += [batch[row] for row in range(len(batch))]
    assert games == list(map(cc.Game.from_json, text("batch.jsonl").splitlines()))


@pytest.mark.parametrize("name", RESULTS)
def test_a_pickled_result(name):
    result = unpickled(name)
    for member, expected in RESULTS[name].items():
        value = getattr(result, member)
        assert (str(value) if member == "move" else np.asarray(value).tolist()) == expected


@pytest.mark.parametrize(
    ("name", "bot", "choices"),
    [
        ("random_bot", cc.bots.RandomBot(5), 2),
        ("greedy_bot", cc.bots.GreedyBot(6), 2),
        ("search_bot", cc.bots.SearchBot(simulations=20, seed=7, threads=2, root_noise=0.25), 0),
    ],
)
def test_a_pickled_bot_goes_on_as_one_with_its_settings_and_its_past(name, bot, choices):
    stored, view = unpickled(name), view_of(cc.Game(seed=1))
    assert (type(stored), repr(stored)) == (type(bot), repr(bot))
    expected = [bot.choose(view) for _ in range(choices + 5)]
    assert [stored.choose(view) for _ in range(5)] == expected[choices:]


def test_a_pickled_bot_with_a_budget_in_seconds():
    bot, view = unpickled("timed_search_bot"), view_of(cc.Game(seed=1))
    assert repr(bot) == "SearchBot(seconds=0.01)"
    assert view.is_legal(bot.choose(view))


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
