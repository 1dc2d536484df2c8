"""The page of a review, opened as a file in Chromium."""

from dataclasses import replace

import pytest

import colorcore as cc
from colorcore.render.palette import BETTER
from tests.games import played

pytestmark = pytest.mark.long

NAMES = ["</script><img src=x>", '$title &amp; "<!--']


@pytest.fixture(scope="module")
def review(browser):
    """With one mistake of each kind of better move."""
    found = cc.review(played(99), simulations=800, seed=1)
    kinds = {type(found.best[move]): move for move in found.losses.argsort().tolist()}
    assert len(kinds) == 3
    return replace(found, mistakes=tuple(kinds.values()))


@pytest.fixture
def page(review, visit, tmp_path):
    (tmp_path / "page.html").write_text(review.to_html(NAMES, "<b>ours"), encoding="utf-8")
    return visit((tmp_path / "page.html").as_uri())


def words(page):
    return page.locator("#picture text").all_text_contents()


def test_each_mistake_shows_the_better_move(review, page):
    assert page.inner_text("h1") == "<b>ours"
    assert not page.is_visible("#instead")
    for move in sorted(review.mistakes):
        best, note = review.best[move], page.locator("#notes p:visible")
        page.click("#mistake")
        assert page.input_value("#slider") == str(move + 1)
        assert f"{best} was better by {review.losses[move]:.1f}" in note.inner_text()
        assert f"It {review.reasons[move]}." in note.inner_text()
        assert NAMES[review.movers[move]] in note.inner_text()
        assert {f"better  {best}", f"last move  {review.game.history[move]}"} <= set(words(page))
        rings = page.locator(f'#picture path[stroke="{BETTER}"]')
        assert rings.count() == (not isinstance(best, cc.Score))
        page.click("#instead")
        assert f"last move  {best}" in words(page)
    assert page.locator("img").count() == 0


def test_the_chart_has_the_chances_and_leads_to_the_mistakes(review, page):
    lines = [line.get_attribute("d") for line in page.locator("#chances > svg > path").all()]
    for move, mover in enumerate(review.movers[:-1]):
        height = float(lines[mover].split("V")[move + 2].partition("H")[0])
        assert (212 - height) / 172 == pytest.approx(review.win_chances[move], abs=0.011)
    assert page.locator("#chances circle").count() == 3
    for link, move in zip(["circle", "button"], review.mistakes, strict=False):
        page.locator(f'{link}[data-go="{move + 1}"]').dispatch_event("click")
        assert page.input_value("#slider") == str(move + 1)


def test_a_phone_needs_no_scrolling_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("#mistake")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
