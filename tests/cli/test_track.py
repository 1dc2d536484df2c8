"""`colorcore track`."""

import io
import json
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import cli
from colorcore.table import levels
from colorcore.tracking import terminal, typed
from tests.games import BOX
from tests.tracking.games import events, lively, set_up, tracked

OPENING = ["me, Ann Lee", "rgb rbg gyr bry yrg", "rrg gby", "bby ryy", "rgb"]
TURN = ["rrg 1,1 v", "gby -1,0 ^", "rrb ggy"]


@pytest.fixture
def track(tmp_path, monkeypatch, capsys):
    """Types the lines, and gives what was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(levels, "THINKING_SECONDS", 0.01)
    monkeypatch.setattr(terminal, "review", partial(cc.review, simulations=50, seed=1))

    def run(lines, *flags, status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert cli.main(["track", "game.json", *flags]) == status
        return " ".join("".join(capsys.readouterr()).split())

    return run


def saved():
    return cc.Tracker.load("game.json")


def entries():
    return json.loads(Path("game.json").read_bytes())["entries"]


def line_of(entry):
    return " ".join(map(str, entry)) if isinstance(entry, tuple) else str(entry)


def test_a_whole_game_is_entered_in_two_sittings_and_reviewed(track, capsys):
    game = lively(3, 2, cc.Rules("edge", BOX[::2]))
    given = set_up(game, 1)
    lines = ["Ann ME Bob", *map(line_of, [given["hand"], *given["tiles"], given["start"]])]
    lines += [line_of(entry) for _, entry, _ in events(game, 1)]
    track(lines[:12], "--removal=edge", "--mix", " ".join(BOX[::2]))
    assert saved() == tracked(game, 1, 6)
    printed = track(lines[12:])
    assert saved().view == game.view(1)
    assert re.search(r"you lost [\d.]+ points in all.*colorcore review game.json", printed)
    assert "Ann lost" not in printed
    last = game.steps()[-1]
    assert f"removed {last.move} ({last.placement.tile})" in printed
    assert re.findall(r"(\d+)\. \w+ removed", printed)[-1] == str(len(game.history))

    assert cli.main(["review", "game.json", "--simulations=50", "--json", "--html=a.html"]) == 0
    result = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert result["names"] == ["Ann", "you", "Bob"]
    assert all((step["loss"] is None) == (step["player"] != 1) for step in result["steps"])
    assert cli.main(["replay", "game.json", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"] == list(game.scores)


def test_every_entry_is_saved_before_the_next_question(track, monkeypatch):
    lines, counts = iter([*OPENING, *TURN, "undo"]), []

    def answer(_):
        counts.append(len(entries()) if Path("game.json").exists() else None)
        return next(lines, "quit")

    monkeypatch.setattr("builtins.input", answer)
    track([])
    assert counts == [None] * 5 + [0, 1, 2, 3, 2]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *((text, "RGB@1,-2/0") for text in ("rgb 1,-2 v", "RGB 1 -2 V", "rgb1, \u22122v")),
        *((text, "RGB@1,-2/0") for text in ("rgb (1, -2) v", "rgb(1,-2)v", "RGB@(1,-2)/0")),
        *((text, "GBR@1,2/1") for text in ("gbr 1,2 ^", "gbr@1,2^", "gbr 1,2 1", "g b r@1,2 / 1")),
        *((text, "x-1,2") for text in ("-1,2", "X \u20131 , 2", "x -1 2", "x-1.0,2", "(-1, 2)")),
        ("r > b : g", "R>B:G"),
    ],
)
def test_the_ways_to_type_a_move(text, move):
    assert typed.move(text) == cc.parse_move(move)


@pytest.mark.parametrize("text", ["rgb 1,23", "rgb 1,2", "rgb", "12", "1,2,3", "r<b:g", "1.5,2"])
def test_half_a_move_is_not_guessed(text):
    with pytest.raises(cc.NotationError):
        typed.move(text)


def test_three_letters_are_a_card_once_they_cannot_be_a_tile():
    assert typed.move("Rbg", building=False) == cc.parse_move("R>B:G")
    with pytest.raises(cc.NotationError, match="add v if the tile has two hexagons on top"):
        typed.move("rbg -1,2")
    with pytest.raises(cc.NotationError, match=r"as in rbg 1,2 v; for a card, type r>b:g$"):
        typed.move("rbg")
    with pytest.raises(cc.NotationError, match=r"as in Rrg 1,2 v$"):
        typed.move("Rrg")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann and me", ["Ann", "you"]),
        ("me & Andy", ["you", "Andy"]),
        ("Ann Lee, me, and Bob", ["Ann Lee", "you", "Bob"]),
    ],
)
def test_the_ways_to_name_the_players(text, names):
    assert typed.players(text) == (names, names.index("you"))


@pytest.mark.parametrize(
    ("text", "new"),
    [
        ("+rgb", "RRG RGB RGB GGB"),
        ("+rgb \u2212ggb", "RRG RRG RGB RGB"),
        ("-rrg rrg", "RGB GGB"),
        ("rrb, yyb", "RRB BYY"),
    ],
)
def test_the_ways_to_change_the_mix(text, new):
    old, seen = (Counter(typed.tiles(names)) for names in ("RRG RRG RGB GGB", "RGB GGB"))
    assert typed.mix(text, old, seen) == Counter(typed.tiles(new))


def test_the_ways_to_type_tiles_and_cards():
    for text in ("rrg gby", "GRR,BYG", "r r g; g b y", "rrggby"):
        assert typed.tiles(text) == [cc.Tile("RRG"), cc.Tile("GBY")]
    for text in ("rbg gyb", "R>B:G, g > y : b"):
        assert typed.cards(text) == [cc.Card("R>B:G"), cc.Card("G>Y:B")]
    for read, text in [(typed.tiles, "rrg gb"), (typed.cards, "r<b:g"), (typed.cards, "r:b>g")]:
        with pytest.raises(cc.NotationError):
            read(text)


def test_a_slip_is_explained_and_changes_nothing(track):
    slips = ["bby 1,1 v", "rrg 0,0 v", "hnit", "ok", "fix 9 rrg", "mix -rrr", "removal no"]
    printed = track(["Ann Bob", f"\ufeff{OPENING[0]}", "rgb", *OPENING[1:], *slips, *TURN])
    assert entries() == ["RRG@1,1/0", "GBY@-1,0/1", ["RRB", "GGY"]]
    assert 'one of them "me"' in printed
    assert "does not hold; expected you to lay RRG or GBY" in printed
    assert printed.endswith("Ann Lee to lay RYY or BBY> The game is in game.json.")


def test_a_refused_tile_is_named_as_it_was_typed(track):
    printed = track([*OPENING, "grr 7,-1 v", *TURN, "fix 1 grr -2,0 v"])
    assert "> GRR 7,-1 v would not touch the field" in printed
    assert "entry 2 (GBY -1,0 ^) would no longer fit: GBY -1,0 ^ would overlap" in printed


def test_a_move_in_place_of_a_draw_is_told_what_is_due(track):
    printed = track([*OPENING, *TURN[:2], "bby 2,-1 v"])
    assert "no move is due; expected the 2 tiles drawn by you" in printed


def test_a_review_names_a_better_tile_as_it_would_be_typed(track, monkeypatch):
    def review(view):
        found = cc.review(view, simulations=10, seed=1)
        return replace(found, best=(cc.parse_move("GRR@2,-1/0"),), mistakes=(0,))

    monkeypatch.setattr(terminal, "review", review)
    assert re.search(r"Move 1 \(you\) .* GRR 2,-1 v", track([*OPENING, TURN[0], "review"]))


def test_the_removal_rule_is_shown_and_changed(track):
    printed = track([*OPENING, "removal", "removal Edge"])
    assert re.findall(r"The removal rule is (\w+)", printed) == ["slide", "edge"]
    assert saved().view.rules.removal == "edge"


def test_the_guide_shows_the_map_that_is_drawn(track):
    guide = Path(__file__).parents[2] / "docs" / "guides" / "tracking.md"
    (shown,) = re.findall("```text\n(r=.*?)```", guide.read_text("utf-8"), re.DOTALL)
    assert " ".join(shown.split()) in track([*OPENING, *TURN])


def test_undo_goes_back_to_the_first_question(track):
    track(["Ann me", *OPENING[1:], *["undo"] * 5, *OPENING])
    assert saved().view.player == 0


def test_corrections(track):
    printed = track([*OPENING, *TURN, "fix tiles0 rrg gyb", "list"])
    assert "entry 2 (GBY -1,0 ^) would no longer fit" in printed
    assert "2+ the 2 tiles drawn by you: RRB GGY" in printed
    track(["fix tiles0 rrg gyb; 2 gyb -1,0 ^", "FIX 2+ rrb rry"])
    assert entries() == ["RRG@1,1/0", "GYB@-1,0/1", ["RRB", "RRY"]]


def test_a_box_with_another_mix(track):
    printed = track([*OPENING, *TURN[:2], "rgb rrb", "mix +rgb", "rgb rrb"])
    assert (
        'mix is inferred, so your box may differ. If the tile is right, type "mix +RGB"' in printed
    )
    mix = saved().view.rules.tiles
    assert (len(mix), mix.count(cc.Tile("RGB")), len(entries())) == (32, 2, 3)


def test_a_hint_has_a_reason_and_ok_enters_it(track):
    printed = track([*OPENING, "hint", "ok", "ok", "h", "ok"])
    hints = re.findall(r"Try (\S+) \((.*?)\)\. It (?:grows|changes no size).*?% to win", printed)
    assert [move for move, _ in hints] == entries()
    assert [str(typed.move(short)) for _, short in hints] == entries()


def test_another_file_is_not_overwritten(track):
    cc.Game(seed=1).save("game.json")
    assert '"format" must be "colorcore-tracker"' in track(OPENING, status=1)
    assert cc.Game.load("game.json") == cc.Game(seed=1)


def test_a_file_that_cannot_be_written_is_refused_at_once(track, capsys):
    assert cli.main(["track", "missing/game.json"]) == 1
    assert capsys.readouterr().err.startswith("colorcore: missing/game.json: ")
    assert track(OPENING[:2]).endswith("Nothing was saved.")
    assert not list(Path().iterdir())


def test_entries_from_another_terminal_are_not_lost(track, monkeypatch):
    track(OPENING)

    def lines():
        other = saved()
        other.play("RRG@1,1/0")
        other.save("game.json")
        yield from ("rrg 2,0 v", TURN[1], "quit")

    typing = lines()
    monkeypatch.setattr("builtins.input", lambda _: next(typing))
    assert "changed elsewhere" in track([])
    assert entries() == ["RRG@1,1/0", "GBY@-1,0/1"]
