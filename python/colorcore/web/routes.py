"""The routes of one table. A change names the revision that it is for, and gets the table back."""

from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from colorcore.base import checks
from colorcore.engine.moves import parse_move
from colorcore.records.document import Fields
from colorcore.table import saves
from colorcore.table.seats import checked_kind
from colorcore.table.session import HOME, Screen, Table
from colorcore.web import bodies
from colorcore.web.events import EventStream
from colorcore.web.live_table import LiveTable
from colorcore.web.table_registry import TableRegistry


def tables_of(request: Request) -> TableRegistry:
    tables: TableRegistry = request.app.state.tables
    return tables


def table_response(live: LiveTable, screen: Screen) -> Response:
    return Response(live.snapshot(screen), media_type="application/json")


async def _find(request: Request, revision: int | None = None) -> tuple[LiveTable, Screen]:
    return await tables_of(request).find(request.path_params["key"], revision)


async def _parse(request: Request) -> tuple[LiveTable, Screen, int, Fields]:
    given = await bodies.fields(request)
    revision = checks.index("revision", given["revision"])
    return *await _find(request, revision), revision, given


async def _change(request: Request, change: Callable[[Table, Screen, Fields], Table]) -> Response:
    live, screen, revision, given = await _parse(request)
    await live.change(revision, lambda table: change(table, screen, given))
    return table_response(live, screen)


async def show(request: Request) -> Response:
    return table_response(*await _find(request))


async def events(request: Request) -> Response:
    return EventStream(tables_of(request), *await _find(request))


async def save(request: Request) -> Response:
    live, screen = await _find(request)
    if live.table.is_secret:
        raise HTTPException(403, "a save shows every hand, so with guests it waits for the end")
    game = live.table.game.copy()
    if screen != HOME:
        # They are the notes of whoever loaded the game.
        game.headers.clear()
    return Response(saves.write(game, live.table.seats), media_type="application/json")


async def play(request: Request) -> Response:
    return await _change(
        request, lambda table, screen, given: table.play(screen, parse_move(given["move"]))
    )


async def undo(request: Request) -> Response:
    return await _change(request, lambda table, screen, _: table.undo(screen))


async def answer(request: Request) -> Response:
    def answered(table: Table, screen: Screen, given: Fields) -> Table:
        return table.answer(screen, given["asker"], checks.flag("agrees", given["agrees"]))

    return await _change(request, answered)


async def reveal(request: Request) -> Response:
    return await _change(request, lambda table, screen, _: table.reveal(screen))


async def replace(request: Request) -> Response:
    """Gives the seat of a bot that has failed to another."""
    live, screen, revision, given = await _parse(request)
    if screen != HOME or not live.bot_error:
        raise HTTPException(403, "only the table's own screen replaces a bot, once it has failed")
    kind = checked_kind(given["kind"], tables_of(request).bots.offered)
    await live.change(revision, lambda table: table.replace_bot(kind))
    return table_response(live, screen)


async def retry(request: Request) -> Response:
    live, screen, revision, _ = await _parse(request)
    live.check(revision)
    live.retry()
    return table_response(live, screen)


async def hint(request: Request) -> Response:
    live, screen, revision, _ = await _parse(request)
    found = await live.hint(screen, revision)
    return JSONResponse({"move": str(found.move), "chance": found.win_chance, "odds": found.odds})


async def review(request: Request) -> Response:
    live, _ = await _find(request)
    # The page has its script within it, so it is kept apart from the table and the host's key.
    headers = {"content-security-policy": "sandbox allow-scripts"}
    return HTMLResponse(await live.review(), headers=headers)


_READS = (events, save, review)
_CHANGES = (play, undo, answer, reveal, replace, retry, hint)
TABLE_ROUTES = [
    Route("/tables/{key}", show),
    *(Route(f"/tables/{{key}}/{do.__name__}", do) for do in _READS),
    *(Route(f"/tables/{{key}}/{do.__name__}", do, methods=["POST"]) for do in _CHANGES),
]
