"""Opening a table from Python. The server is imported when it is first needed."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self, SupportsFloat, SupportsIndex

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, SetupError
from colorcore.base.extras import require
from colorcore.base.public import public
from colorcore.bots.protocol import Bot
from colorcore.engine.game import Game

if TYPE_CHECKING:
    from colorcore.table.bot_registry import BotRegistry
    from colorcore.table.session import Table
    from colorcore.web.server import Server

PORT = 8642
# By port, the tables of a notebook. A cell that is run again takes the place of its earlier one.
_FROM_CELLS: dict[int, "OpenTable"] = {}


@public("colorcore")
class OpenTable:
    """A running table, from `serve`.

    The server stops at `close()`, at the end of a `with` block, or when Python exits.
    """

    if TYPE_CHECKING:
        _server: Server

    def __init__(self) -> None:
        raise TypeError("an OpenTable comes from serve(seats)")

    @property
    def url(self) -> str:
        """The table's own link, for the people at the host's screen."""
        return self._server.url

    @property
    def host_url(self) -> str:
        """The same with the host's lasting key, which also lists and deletes all stored games."""
        return self._server.host_url(self._server.host_key)

    @property
    def links(self) -> dict[int, str]:
        """Each guest's link, by seat."""
        server = self._server
        address = server.address_for_others or server.address
        keys = server.first.keys.items() if server.first else ()
        return {seat: f"{address}#{key}" for seat, key in keys if seat is not None}

    @property
    def game(self) -> Game:
        """A copy of the game as it stands, with every hand."""
        if (table := self._server.first_table()) is None:
            raise ColorcoreError("the server was opened without a game, or that has been deleted")
        return table.game.copy()

    def close(self) -> None:
        """Stops the server. The games stay in the store."""
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a running server cannot be copied or pickled; take its .game or .links")

    def _lines(self, *, lasting: bool) -> list[tuple[str, str]]:
        """Output that may be saved, as a notebook's is, gets a key that ends with the server."""
        server = self._server
        seats = server.first.table.seats if server.first else ()
        guests = [(f"{seats[seat].name} plays at", link) for seat, link in self.links.items()]
        if lasting:
            host = "The host's link is", self.host_url
        else:
            host = (
                "Until the server stops, the host's link is",
                server.host_url(server.temporary_key),
            )
        return [("The table is at", self.url), *guests, host]

    def __repr__(self) -> str:
        return "\n".join(map(" ".join, self._lines(lasting=False)))

    def _repr_html_(self) -> str:
        from colorcore.render.markup import escape, tag

        return "".join(
            tag("p", escape(f"{words} "), tag("a", escape(link), href=link, target="_blank"))
            for words, link in self._lines(lasting=False)
        )


def require_web() -> None:
    for library in ("starlette", "uvicorn", "platformdirs"):
        require(library, "web")


def _is_interactive() -> bool:
    import asyncio

    with suppress(RuntimeError):
        # A notebook's cell runs in an event loop, which waiting would stop.
        return bool(asyncio.get_running_loop())
    return hasattr(sys, "ps1")


def open_table(
    table: "Table | None",
    registry: "BotRegistry",
    host: str,
    port: int,
    store: str | None,
    *,
    browser: bool,
    block: bool,
) -> OpenTable:
    """The page opens at `table`, or else offers a new game."""
    from colorcore.web.guard import is_loopback
    from colorcore.web.server import Server

    opened = object.__new__(OpenTable)
    opened._server = server = Server(table, registry, host, port, store, browser=browser)
    if not is_loopback(host):
        print(f"colorcore: anyone who can reach {host} can start games", file=sys.stderr)
    if not block:
        return opened
    with suppress(KeyboardInterrupt), opened:
        first, *rest = map(" ".join, opened._lines(lasting=not _is_interactive()))
        print(f"{first} (Ctrl-C stops it)", *rest, sep="\n", flush=True)
        if opened.links and not server.address_for_others:
            print("Only this computer can open the links; for others, listen on host 0.0.0.0")
        server.wait()
    return opened


@public("colorcore")
def serve(
    seats: Sequence[str | Bot] | None,
    *,
    game: Game | None = None,
    host: str = "127.0.0.1",
    port: SupportsIndex = PORT,
    names: Sequence[str] | None = None,
    bots: Iterable[Bot] = (),
    hints: bool | None = None,
    move_seconds: SupportsFloat = 60.0,
    seed: SupportsIndex | None = None,
    store: str | os.PathLike[str] | None = None,
    browser: bool = True,
    block: bool | None = None,
) -> OpenTable:
    """Opens a table in a browser. It needs the `web` extra.

    In a notebook, running the cell again replaces the server on that port.

    Args:
        seats: For each seat, `"person"`, `"guest"`, a level such as `"hard"`, or a bot. With
            `None`, nothing is dealt, and the page offers a new game and the stored ones.
        game: A game to go on from, which is copied.
        host: The address to listen on. Traffic is not encrypted, so use only a network that you
            trust.
        port: The port to listen on, 8642 by default. 0 takes any free one.
        names: A name for each seat.
        bots: More bots that the page may seat.
        hints: Whether hints are allowed. By default they are, unless there are guests.
        move_seconds: The longest that a bot of yours may take for an action.
        seed: Seeds the deal and the bots.
        store: The database of games. `":memory:"` keeps nothing.
        browser: Whether to open the page.
        block: Whether to wait for Ctrl-C. By default a script waits, and a notebook or a prompt
            goes on.
    """
    require_web()
    from colorcore.table.bot_registry import BotRegistry
    from colorcore.table.session import Table

    if not isinstance(host, str):
        raise checks.wrong_type("host", "a string", host)
    if not isinstance(game, Game | None):
        raise checks.wrong_type("game", "a Game", game)
    registry = BotRegistry(move_seconds)
    table = None
    if seats is not None:
        called = None if names is None else checks.items("names", names, ordered=True)
        taken = registry.seat(checks.items("seats", seats, ordered=True), called)
        table = Table.opened(game or Game(len(taken), seed=seed), taken, seed, hints)
    elif any(setting is not None for setting in (game, names, hints, seed)):
        raise SetupError("game, names, hints and seed are for a table, so they need seats")
    for bot in checks.items("bots", bots, ordered=True):
        registry.offer(bot)
    port = checks.integer("port", port, 0, 65535)
    browser = checks.flag("browser", browser)
    path = None if store is None else checks.path(store)
    is_interactive = _is_interactive()
    block = not is_interactive if block is None else checks.flag("block", block)
    if earlier := _FROM_CELLS.pop(port, None):
        earlier.close()
    opened = open_table(table, registry, host, port, path, browser=browser, block=block)
    if is_interactive:
        _FROM_CELLS[opened._server.port] = opened
    return opened
