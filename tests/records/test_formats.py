"""What records and views hold, and how a wrong one is refused."""

import json

import pytest

import colorcore as cc
from tests.games import CARDS, assorted, building, dismantling, edited, played

GAMES = assorted()
GAME, BY_HAND = played(40), GAMES["by_hand"]
RECORD, START = json.loads(GAME.to_json()), json.loads(BY_HAND.to_json())["start"]
VIEW = played(6).view(0)
SEEN = json.loads(VIEW.to_json())


def replaced(entries, index, entry):
    return [*entries[:index], entry, *entries[index + 1 :]]


def refusals(cases):
    return pytest.mark.parametrize(("changes", "cause"), cases, ids=[cause for _, cause in cases])


def test_the_keys_of_a_record():
    assert list(RECORD) == ["format", "version", "players", "rules", "bag", "deck", "moves"]
    assert list(RECORD.values())[:4] == ["colorcore-game", 1, 2, {"removal": "slide"}]
    assert RECORD["moves"] == list(map(str, GAME.history))
    assert (SEEN["format"], SEEN["version"]) == ("colorcore-view", 1)
    small = GAMES["small_mix"]
    assert json.loads(small.to_json())["rules"]["tiles"] == list(map(str, small.rules.tiles))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_game_comes_back_equal(game, tmp_path):
    game.save(tmp_path / "game.json")
    for loaded in (cc.Game.from_json(game.to_json()), cc.Game.load(str(tmp_path / "game.json"))):
        assert (loaded, loaded.to_json()) == (game, game.to_json())


@pytest.mark.parametrize(
    ("stored", "key"), [*((GAME, key) for key in RECORD), *((VIEW, key) for key in SEEN)]
)
def test_every_key_is_needed_once(stored, key):
    whole = json.loads(stored.to_json())
    value = whole.pop(key)
    with pytest.raises(cc.RecordError, match=f'"{key}" is missing'):
        stored.from_json(json.dumps(whole))
    with pytest.raises(cc.RecordError, match=f'"{key}" is given 2 times'):
        stored.from_json(f'{stored.to_json()[:-1]}, "{key}": {json.dumps(value)}}}')


@refusals(
    [
        ({"format": "colorcore-view"}, '"format" must be "colorcore-game", not "colorcore-view"'),
        ({"version": 2, "rules": {"new": 1}}, "2 is newer than version 1.*upgrade"),
        ({"version": 0}, '"version" must be at least 1'),
        ({"version": True}, '"version" must be a whole number, not true'),
        ({"players": 2.5}, '"players" must be a whole number, not 2.5'),
        ({"players": "two"}, '"players" must be a whole number, not "two"'),
        ({"players": 5}, '"players": .* 2 to 4, not 5'),
        ({"rules": None}, '"rules" must be an object'),
        ({"rules": {}}, '"rules": "removal" is missing'),
        ({"rules": {"removal": "slide", "tile": []}}, '"rules": unknown key "tile"'),
        ({"rules": {"removal": "slide", "Removal": "edge"}}, '"removal" is given twice'),
        ({"rules": {"removal": "slid"}}, "\"rules\": removal must be .* not 'slid'"),
        ({"bag": RECORD["bag"][1:]}, '"bag": the bag must hold 32 tiles, not 31'),
        ({"bag": replaced(RECORD["bag"], 2, "RRR")}, '"bag", tile 3: "RRR" is not a tile'),
        ({"bag": None}, '"bag": .* not null'),
        ({"deck": CARDS[:1] * 24}, '"deck": the deck must hold 1 of R>G:B'),
        ({"moves": "x0,0"}, '"moves": .* not a string'),
        ({"moves": {}}, '"moves": .* not an object'),
        ({"moves": [17]}, "move 1: .* not a number"),
        ({"moves": replaced(RECORD["moves"], 4, "RGB@0")}, 'move 5: "RGB@0" is not a move'),
        ({"moves": replaced(RECORD["moves"], 39, "x99,0")}, "move 40: x99,0 points at no tile"),
    ]
)
def test_a_wrong_record_is_refused_with_the_place_and_the_cause(changes, cause):
    with pytest.raises(cc.RecordError, match=cause):
        cc.Game.from_json(edited(GAME, **changes))


def test_a_move_after_the_end_is_refused_and_its_error_is_the_cause():
    moves = [*map(str, GAMES["over"].history), "x0,0"]
    with pytest.raises(cc.RecordError, match=f"move {len(moves)}: .* after the end") as caught:
        cc.Game.from_json(edited(GAMES["over"], moves=moves))
    assert caught.value.__cause__.reason == "game_over"


@refusals(
    [
        ({"start": {**START, "action_left": 1}}, '"start": unknown key "action_left"'),
        ({"start": {**START, "scores": None}}, '"start": "scores" is missing'),
        ({"start": {**START, "cards": [3, 4]}}, '"start": "cards" must hold every card'),
        ({"start": {**START, "board": START["board"][::2]}}, '"start": .* not connected'),
        ({"start": {**START, "board": ["RGB@0"]}}, '"start": "board": .*RGB@0'),
        ({"start": {**START, "tiles": [["RGX"], []]}}, '"start": "tiles": .*RGX'),
        ({"start": {**START, "cards": [[], ["R>R:G"]]}}, '"start": "cards": .*R>R:G'),
        ({"start": {**START, "played_cards": ["R"]}}, '"start": "played_cards": '),
        ({"start": []}, '"start" must be an object'),
        ({"start": None}, '"bag": the bag must hold 32 tiles'),
        ({"players": 3}, '"start": it has 2 players, but "players" is 3'),
        ({"deck": CARDS}, '"deck": the deck must hold 14 cards'),
    ]
)
def test_a_wrong_start_is_refused(changes, cause):
    with pytest.raises(cc.RecordError, match=cause):
        cc.Game.from_json(edited(BY_HAND, **changes))


def test_a_start_may_leave_out_what_has_a_default():
    game = building(played_cards=[])
    start = json.loads(game.to_json())["start"]
    del start["played_cards"], start["actions_left"]
    assert cc.Game.from_json(edited(game, start=start)) == game


UNSEEN = next(card for card in CARDS if card not in SEEN["dealt"])


@refusals(
    [
        ({"format": "colorcore-game"}, '"format" must be "colorcore-view"'),
        ({"version": 2}, "newer"),
        ({"player": 2}, '"player": it must be 0 to 1'),
        ({"player": 1}, "not what player 1 sees"),
        ({"dealt": replaced(SEEN["dealt"], 9, UNSEEN)}, f'"dealt": .* cannot be "{UNSEEN}"'),
        ({"dealt": replaced(SEEN["dealt"], 0, None)}, '"dealt": .* entry 1 cannot be null'),
        ({"dealt": [*SEEN["dealt"], None]}, "not what player 0 sees"),
        ({"dealt": [UNSEEN] * 10}, f'"dealt": {UNSEEN} is given twice'),
        ({"dealt": SEEN["dealt"] + [None] * 15}, '"dealt": .* must have 10 entries, not 25'),
        ({"drawn": [*SEEN["drawn"], str(VIEW.bag_tiles[0])]}, "not what player 0 sees"),
        ({"drawn": SEEN["drawn"][:-1]}, '"drawn": .* entry 11 is missing'),
        ({"drawn": ["RGB"] * 2}, '"drawn": that is one RGB too many: the mix has 1'),
        ({"moves": SEEN["moves"][:-1]}, "not what player 0 sees"),
        ({"moves": SEEN["moves"][:1] * 2}, "move 2"),
    ]
)
def test_a_view_that_no_player_could_have_is_refused(changes, cause):
    with pytest.raises(cc.RecordError, match=cause):
        cc.View.from_json(edited(VIEW, **changes))


def test_a_view_cannot_name_the_hands_of_its_start():
    with pytest.raises(cc.RecordError, match='"cards" must hold numbers'):
        cc.View.from_json(edited(BY_HAND.view(0), start=START))


def test_a_view_cannot_be_dealt_a_card_when_all_are_played():
    view = dismantling(cards=[0, 0], played_cards=CARDS).view(0)
    assert cc.View.from_json(view.to_json()) == view
    with pytest.raises(cc.RecordError, match="must have 0 entries, not 1"):
        cc.View.from_json(edited(view, dealt=[None]))
