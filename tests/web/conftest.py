"""A real server on loopback, and a real browser that must raise no error."""

import shutil
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from tests.web.sites import Site

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1280, "height": 800}}


@pytest.fixture
def make_site():
    with ExitStack() as stack:
        yield lambda *bots, **settings: stack.enter_context(Site(*bots, **settings))


@pytest.fixture(scope="module")
def site():
    with Site() as opened:
        yield opened


@pytest.fixture(autouse=True)
def quick_thinking(monkeypatch):
    monkeypatch.setattr("colorcore.table.levels.THINKING_SECONDS", 0.01)
    if find_spec("starlette"):
        monkeypatch.setattr("colorcore.web.live_table.REVIEW_SECONDS", 0.1)


@pytest.fixture
def pause(monkeypatch):
    """Sets how long bots wait before they move."""
    pytest.importorskip("starlette")
    return lambda seconds: monkeypatch.setattr("colorcore.web.live_table.PAUSE_SECONDS", seconds)


# For a module, not the session: Playwright keeps an event loop running while it is open.
@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("the browser tests need Chromium on the PATH")
    api.expect.set_options(timeout=60_000)
    with api.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as opened:
        yield opened


@pytest.fixture
def visit(browser, pause):
    """Opens an address, in a new browser or in a tab `beside` a page.

    Only the statuses in `refusals` may reach the console, once each.
    """
    problems, expected = [], []
    pause(0)

    def open_page(url, *, refusals=(), loses_server=False, beside=None, **device):
        def hear(message):
            if not (loses_server and "net::ERR_" in message.text):
                problems.append(message.text)

        settings = {**DESKTOP, "reduced_motion": "reduce", **device}
        context = beside.context if beside else stack.enter_context(browser.new_context(**settings))
        page = context.new_page()
        page.set_default_timeout(60_000)
        home = url.partition("#")[0]
        page.on("console", hear)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: home[:-1] in sent.url or problems.append(sent.url))
        expected.extend(f"status of {status}" for status in refusals)
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_page
    assert len(problems) == len(expected), problems
    assert all(part in problem for part, problem in zip(expected, problems, strict=True)), problems
