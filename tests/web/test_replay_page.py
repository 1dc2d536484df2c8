"""The page that `colorcore replay --html` writes, opened as a file in Chromium."""

import pytest

from colorcore import cli
from colorcore.table import saves
from colorcore.table.seats import seated
from tests.games import played

pytestmark = pytest.mark.long

NAMES = ["</script><img src=x>", '$title &amp; "<!--']


@pytest.fixture
def page(visit, tmp_path):
    record, out = tmp_path / "a&amp;b.json", tmp_path / "out.html"
    record.write_bytes(saves.write(played(99), seated(["person", "easy"], NAMES)))
    assert cli.main(["replay", str(record), "--html", str(out)]) == 0
    return visit(out.as_uri())


def words(page):
    return page.locator("#picture text").all_text_contents()


def test_the_page_steps_through_the_game_and_names_stay_text(page):
    game = played(99)
    assert page.inner_text("h1") == "a&amp;b.json"
    assert page.locator("li").all_inner_texts() == NAMES
    assert f"{NAMES[0]} to move, first action" in words(page)
    for control in ("#next", "#next", "#back"):
        page.click(control)
    assert f"last move  {game.history[0]}" in words(page)
    assert page.inner_text("option:checked") == f"1. {NAMES[0]} laid {game.history[0]}"
    page.fill("#slider", "40")
    assert words(page)[2:6] == list(map(str, played(40).board.largest_regions()))
    page.keyboard.press("End")
    assert words(page)[-4:] == [NAMES[0], str(game.scores[0]), NAMES[1], str(game.scores[1])]
    page.click("#play")
    page.wait_for_selector("option:nth-child(n+2):not(:last-child):checked", state="attached")
    assert page.inner_text("#play") == "Pause"
    assert page.locator("img").count() == 0


def test_the_charts_follow_the_game_and_lead_to_its_moves(page):
    moves = len(played(99).history)
    games = [played(move) for move in range(moves + 1)]
    wanted = [game.scores for game in games], [game.board.largest_regions() for game in games]
    for chart, rows in zip(page.locator("figure > svg").all(), wanted, strict=True):
        most = max(map(max, rows))
        lines = [line.get_attribute("d") for line in chart.locator("> path").all()]
        heights = [[float(step.partition("V")[2]) for step in d.split("H")[1:]] for d in lines]
        values = [[round((212 - y) / 172 * most) for y in line] for line in heights]
        assert list(zip(*values, strict=True)) == rows
    chart.click(position={"x": chart.bounding_box()["width"] - 10, "y": 100})
    assert page.input_value("#slider") == str(moves)
    assert page.locator('.cursor[x="456"]').count() == 2
