import dataclasses
import itertools

import pytest

import colorcore as cc
from tests.games import BOX, copies


def test_equal_rules_are_equal_however_they_were_spelt():
    assert cc.Rules() == cc.Rules(" Slide", reversed(BOX))
    assert cc.Rules(tiles=BOX).tiles is None
    rules = cc.Rules("edge", ["gbr", cc.Tile("RRG"), "YYB", "RGB", "RGB"])
    assert list(map(str, rules.tiles)) == ["RRG", "RGB", "RGB", "RGB", "BYY"]
    assert cc.Game(rules=rules).rules == rules != dataclasses.replace(rules, removal="slide")


@pytest.mark.parametrize("rules", [cc.Rules(), cc.Rules("edge", BOX[:7])])
def test_rules_are_a_value(rules):
    assert {rules, *copies(rules), eval(repr(rules), vars(cc))} == {rules}
    with pytest.raises(AttributeError):
        rules.removal = "edge"
    match rules:
        case cc.Rules(removal, tiles):
            assert cc.Rules(removal, tiles) == rules


def test_rules_keep_no_hold_on_the_list():
    mix = BOX[:7]
    rules = cc.Rules(tiles=mix)
    mix.clear()
    assert len(rules.tiles) == 7


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ({"removal": "lift"}, cc.SetupError, "'slide' or 'edge', not 'lift'"),
        ({"removal": None}, TypeError, "removal"),
        ({"tiles": BOX[:4]}, cc.SetupError, "5 to 32 tiles, not 4"),
        ({"tiles": [*BOX, "RGB"]}, cc.SetupError, "5 to 32 tiles, not 33"),
        ({"tiles": itertools.repeat("RGB")}, cc.SetupError, "more than 10000"),
        ({"tiles": ["RRR"] * 5}, cc.NotationError, "RRR"),
        ({"tiles": "RGB RGB RGB RGB RGB"}, TypeError, "sequence"),
        ({"tiles": {"RGB": 5}}, TypeError, "sequence"),
    ],
)
def test_bad_rules_are_refused(given, error, cause):
    with pytest.raises(error, match=cause):
        cc.Rules(**given)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_mix_must_be_enough_for_the_set_up(players):
    assert cc.Game(players, rules=cc.Rules(tiles=BOX[: 2 * players + 1])).bag_tiles == ()
    with pytest.raises(cc.SetupError):
        cc.Game(players, rules=cc.Rules(tiles=BOX[: 2 * players]))
