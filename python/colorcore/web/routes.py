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
from colorcore.table.session import Screen, Table
from colorcore.web import bodies
from colorcore.web.events import Events
from colorcore.web.hall import Hall
from colorcore.web.hosted import Hosted


def hall_of(request: Request) -> Hall:
    hall: Hall = request.app.state.hall
    return hall


def shown(hosted: Hosted, screen: Screen) -> Response:
    return Response(hosted.told(screen), media_type="application/json")


async def _found(request: Request) -> tuple[Hosted, Screen]:
    return await hall_of(request).find(request.path_params["key"])


async def _asked(request: Request) -> tuple[Hosted, Screen, int, Fields]:
    given = await bodies.fields(request)
    return *await _found(request), checks.index("revision", given["revision"]), given


async def _change(request: Request, change: Callable[[Table, Screen, Fields], Table]) -> Response:
    hosted, screen, revision, given = await _asked(request)
    await hosted.change(revision, lambda table: change(table, screen, given))
    return shown(hosted, screen)


async def show(request: Request) -> Response:
    return shown(*await _found(request))


async def events(request: Request) -> Response:
    return Events(hall_of(request), *await _found(request))


async def save(request: Request) -> Response:
    table = (await _found(request))[0].table
    if table.is_secret:
        raise HTTPException(403, "a save shows every hand, so with guests it waits for the end")
    return Response(saves.write(table.game, table.seats), media_type="application/json")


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
    """Gives the seat of a bot in trouble to another."""
    hosted, screen, revision, given = await _asked(request)
    if screen is not None or not hosted.trouble:
        raise HTTPException(403, "only the table's own screen replaces a bot, and only in trouble")
    kind = checked_kind(given["kind"], hall_of(request).roster.offered)
    await hosted.change(revision, lambda table: table.replace_bot(kind))
    return shown(hosted, screen)


async def retry(request: Request) -> Response:
    hosted, screen, revision, _ = await _asked(request)
    hosted.check(revision)
    hosted.retry()
    return shown(hosted, screen)


async def advance(request: Request) -> Response:
    hosted, screen, revision, _ = await _asked(request)
    await hosted.advance(revision)
    return shown(hosted, screen)


async def hint(request: Request) -> Response:
    hosted, screen, revision, _ = await _asked(request)
    found = await hosted.hint(screen, revision)
    return JSONResponse({"move": str(found.move), "chance": found.win_chance, "odds": found.odds})


async def review(request: Request) -> Response:
    # The page has its script within it, so it is kept apart from the table and the host's key.
    headers = {"content-security-policy": "sandbox allow-scripts"}
    return HTMLResponse(await (await _found(request))[0].review(), headers=headers)


_READS = (events, save, review)
_CHANGES = (play, undo, answer, reveal, replace, retry, advance, hint)
ROUTES = [
    Route("/api/tables/{key}", show),
    *(Route(f"/api/tables/{{key}}/{do.__name__}", do) for do in _READS),
    *(Route(f"/api/tables/{{key}}/{do.__name__}", do, methods=["POST"]) for do in _CHANGES),
]
