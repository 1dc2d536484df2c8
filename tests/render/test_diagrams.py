"""The pictures in the docs are those that the package draws today."""

import re

import pytest

import colorcore as cc
from tools import diagrams


def test_the_committed_diagrams_are_current():
    committed = {file.name: file.read_text("utf-8") for file in diagrams.IMAGES.glob("*.svg")}
    drawn = diagrams.diagrams()
    stale = [name for name in committed | drawn if committed.get(name) != drawn.get(name)]
    assert stale == [], "run: python -m tools.diagrams"


def test_the_docs_show_every_picture_and_no_missing_one():
    pages = "".join(page.read_text("utf-8") for page in diagrams.IMAGES.parent.rglob("*.md"))
    shown = set(re.findall(r"\((?:\.\./)*images/([\w.-]+)\)", pages))
    others = {"calibration.png", "policies.png", "speed.png", "table.png"}
    assert shown == {*diagrams.diagrams(), *others}
    assert all((diagrams.IMAGES / name).is_file() for name in others)


@pytest.mark.parametrize(
    ("case", "slide", "edge"),
    [
        ("splits", "splits", "splits"),
        ("held", "blocked", "legal"),
        ("bent", "legal", "legal"),
        ("caged", "blocked", "legal"),
        ("hole", "blocked", "enclosed"),
        ("jam", "legal", "legal"),
    ],
)
def test_each_removal_diagram_shows_its_case(case, slide, edge):
    board = cc.Board(diagrams.REMOVALS[case].split())
    marked = board.placements[0]
    assert [diagrams.verdict(board, marked, rule) for rule in ("slide", "edge")] == [slide, edge]
