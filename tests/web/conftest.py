"""A real server on loopback, and a real browser that must raise no error."""

import shutil
import threading
from contextlib import ExitStack

import pytest

from colorcore.table.seats import seated
from colorcore.table.session import Table

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1280, "height": 800}}


class Site:
    """`host` is what the server is told that it listens on. It listens on loopback all the same."""

    def __init__(self, stack, host="127.0.0.1", **settings):
        for library in ("starlette", "uvicorn"):
            pytest.importorskip(library)
        from colorcore.web import hall, server

        self.hall = hall.Hall(**settings)
        listener = stack.enter_context(server.listen("127.0.0.1", 0))
        self.url = server.address(*listener.getsockname())
        self._server = server.make_server(self.hall, host)
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()
        stack.callback(self._stop)

    def _stop(self):
        self._server.should_exit = True
        self._thread.join()

    def seat(self, game, kinds=("person", "medium"), names=None):
        return self.hall.add(Table(game, seated(kinds, names), seed=1))


@pytest.fixture(scope="module")
def make_site():
    with ExitStack() as stack:
        yield lambda **settings: Site(stack, **settings)


@pytest.fixture(scope="module")
def site(make_site):
    return make_site()


@pytest.fixture(autouse=True)
def quick_thinking(monkeypatch):
    monkeypatch.setattr("colorcore.table.seats.THINKING_SECONDS", 0.01)


# For a module, not the session: Playwright keeps an event loop running while it is open.
@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("the browser tests need Chromium on the PATH")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as opened:
        yield opened


@pytest.fixture
def visit(browser):
    """Opens an address. Only the statuses in `refusals` may reach the console, once each."""
    problems, expected = [], []

    def open_page(url, *, refusals=(), **device):
        settings = {**DESKTOP, "reduced_motion": "reduce", **device}
        page = stack.enter_context(browser.new_context(**settings)).new_page()
        home = url.partition("#")[0]
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: home[:-1] in sent.url or problems.append(sent.url))
        expected.extend(f"status of {status}" for status in refusals)
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_page
    assert len(problems) == len(expected), problems
    assert all(part in problem for part, problem in zip(expected, problems, strict=True)), problems
