"""`colorcore review`. The page that it writes is tried in a browser in tests/web."""

import json
from pathlib import Path

import pytest

from colorcore import cli
from colorcore.table import saves
from colorcore.table.seats import seated
from tests.games import blundered


@pytest.fixture(autouse=True)
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seats = seated(["person", "easy"], ["Red", "Blue"])
    Path("game.json").write_bytes(saves.write(blundered(), seats))


def review(*flags):
    return cli.main(["review", "game.json", "--simulations=600", "--seed=1", *flags])


def test_each_player_has_a_total_and_their_worst_moves(capsys):
    assert review() == 0
    assert capsys.readouterr().out.splitlines() == [
        "Red lost 3.0 points in all, and made 1 mistake",
        "Blue lost 0.0 points in all, and made no mistakes",
        "move  played  better       loss          wins  player",
        "   2   R>B:G   B>Y:R  3.0 ± 0.0  0%, not 100%  Red",
        "",
        "Move 2 (Red) scored 1 with R>B:G, where B>Y:R scores 4.",
    ]


@pytest.mark.parametrize(
    "name", ["山田\u3000太郎", "Ann\xa0Lee", "\u0645\u06cc\u200c\u0631", "\U0001fae9"]
)
def test_a_name_is_printed_as_it_was_typed(capsys, name):
    Path("game.json").write_bytes(
        saves.write(blundered(), seated(["easy"] * 2, [name, "a\u202eb"]))
    )
    assert review() == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith(f"{name} lost")
    assert lines[1].startswith("a\\u202eb lost")
    assert lines[3].endswith(name)
    assert lines[-1].startswith(f"Move 2 ({name})")
    assert cli.main(["review", f"{name}\x1b\x9b\u2028.json"]) == 1
    assert capsys.readouterr().err.startswith(f"colorcore: {name}\\x1b\\x9b\\u2028.json: ")


def test_json_has_every_move_and_goes_with_a_page(capsys):
    assert review("--json", "--html=page.html") == 0
    result = json.loads(capsys.readouterr().out)
    steps = result.pop("steps")
    assert result == {"names": ["Red", "Blue"], "seed": 1, "total_losses": [3, 0], "mistakes": [1]}
    assert [step["move"] for step in steps] == list(map(str, blundered().history))
    reason = "scored 1 with R>B:G, where B>Y:R scores 4"
    assert list(steps[1].values()) == [0, "R>B:G", "B>Y:R", 3, 0, 0, 1, reason]
    assert "A mistake." in Path("page.html").read_text("utf-8")


def test_the_record_is_not_overwritten(capsys):
    before = Path("game.json").read_bytes()
    assert review("--html=./game.json") == 1
    assert "is the record itself" in capsys.readouterr().err
    assert Path("game.json").read_bytes() == before


def test_the_review_is_printed_even_if_the_page_cannot_be_written(capsys):
    assert review("--html=missing/page.html") == 1
    printed = capsys.readouterr()
    assert printed.out.startswith("Red lost")
    assert printed.err.startswith("colorcore: missing/page.html: ")
