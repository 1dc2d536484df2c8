"""Reading the table's page."""

import pytest

expect = pytest.importorskip(
    "playwright.sync_api", reason="the browser tests need Playwright"
).expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
NAME = '<img src=x>&amp;"</b>'


def reaches(page, revision):
    page.wait_for_selector(f'body[data-revision="{revision}"]')


def middles(page, selector):
    """Where the origin of each element, or the centre of each circle, is in the window."""
    return page.eval_on_selector_all(
        selector,
        """nodes => nodes.map(node => {
            const centre = new DOMPoint(node.cx?.baseVal.value, node.cy?.baseVal.value);
            const { x, y } = centre.matrixTransform(node.getScreenCTM());
            return [x, y];
        })""",
    )


def cards_shown(page):
    return page.eval_on_selector_all("[data-card]", "cards => cards.map(c => c.dataset.card)")
