"""`colorcore replay`. The page that it writes is tried in a browser in tests/web."""

import json
import re
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import cli
from tests.games import assorted, dismantling, played
from tests.profiles import mostly_long

GAMES = assorted()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replay(game, *flags):
    game.save("game.json")
    return cli.main(["replay", "game.json", *flags])


@pytest.fixture
def short_game():
    game = dismantling()
    for move in ("x4,0", "R>G:B", "x0,0", "x2,0"):
        game.play(move)
    return game


def test_the_moves_are_printed_with_sizes_and_scores(short_game, capsys):
    assert replay(short_game) == 0
    assert capsys.readouterr().out.splitlines()[:7] == [
        "  #  player  move              R  G  B  Y  scores",
        "  1       0  x4,0              4  1  1  0  3 5",
        "  2       0  R>G:B             4  1  1  0  4 5",
        "  3       1  x0,0              2  0  1  0  4 5",
        "  4       1  x2,0              0  0  0  0  4 5",
        "",
        "over: player 1 wins",
    ]


def test_json_has_the_same(short_game, capsys):
    assert replay(short_game, "--json", "--svg=end.svg") == 0
    result = json.loads(capsys.readouterr().out)
    steps = result.pop("steps")
    assert result == {"players": 2, "phase": "over", "scores": [4, 5], "winners": [1]}
    assert len(steps) == 4
    assert steps[1] == {"player": 0, "move": "R>G:B", "sizes": [4, 1, 1, 0], "scores": [4, 5]}


@pytest.mark.parametrize(("flags", "moves"), [([], 12), (["--at=0"], 0), (["--at=7"], 7)])
def test_svg_draws_one_position(flags, moves, capsys):
    assert replay(played(12), "--svg=out.svg", *flags) == 0
    assert Path("out.svg").read_text("utf-8") == f"{played(moves).to_svg()}\n"
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("name", mostly_long(GAMES, 4))
def test_html_has_a_frame_for_each_position_and_refers_to_nothing(name):
    assert replay(GAMES[name], "--html=out.html") == 0
    page = Path("out.html").read_text("utf-8")
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert len(data["frames"]) == page.count("<option>") == len(GAMES[name].history) + 1
    assert re.findall(r"(?:src|href)=\S+|url\(|@import", page) == ['href="data:,">']
    assert len(page) < 600_000


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--svg=out.svg", "--at=6"], "--at must be 0 to 5, not 6"),
        (["--html=out.html", "--at=1"], "--at chooses the position for --svg"),
        (["--html=./game.json"], "is the record itself"),
        (["--html=out.html", "--svg=game.json"], "is the record itself"),
        (["--html=out", "--svg=./out"], "name the same file"),
        (["--html=nowhere/out.html"], "nowhere/out.html: No such file"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(flags, cause, capsys):
    assert replay(played(5), *flags) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [file.name for file in Path().iterdir()] == ["game.json"]
    assert cc.Game.load("game.json") == played(5)


def test_a_bad_record_names_the_file_and_the_move(capsys):
    Path("bad.json").write_text(played(0).to_json().replace('"moves": []', '"moves": ["x0,0"]'))
    assert cli.main(["replay", "bad.json", "--html=out.html"]) == 1
    assert capsys.readouterr().err.startswith("colorcore: bad.json: move 1: x0,0 ")
