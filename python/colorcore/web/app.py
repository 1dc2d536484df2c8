"""The application: the page's files, new games, and the host's list of games."""

import secrets
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules
from colorcore.records.document import MAX_BYTES
from colorcore.table import saves
from colorcore.table.levels import LEVELS
from colorcore.table.seats import seated, title
from colorcore.table.session import HOME, Table
from colorcore.table.store import MAX_GAMES, StoreError
from colorcore.web import bodies
from colorcore.web.guard import Guard
from colorcore.web.hall import Hall
from colorcore.web.hosted import log
from colorcore.web.routes import ROUTES, hall_of, shown
from colorcore.web.snapshot import sprites, summary
from colorcore.web.spelling import encoded

GAMES_ON_A_PAGE = 50

_STATIC = Path(__file__).with_name("static")
# The system's own table may be wrong: on Windows any program can change it.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def _files() -> list[Route]:
    """A route for each file of the page, so a request never names a path. Any may be a link."""

    def route(name: str, file: Path) -> Route:
        async def send(_: Request) -> Response:
            return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])

        return Route(f"/{name}", send)

    found = (file for file in _STATIC.rglob("*") if file.suffix in _MEDIA_TYPES)
    named = {file.relative_to(_STATIC).as_posix(): file for file in found}
    return [route(name, file) for name, file in {"": named["index.html"], **named}.items()]


def _is_host(request: Request) -> bool:
    # Being on this machine proves nothing: a tunnel or another user is on it too.
    given, wanted = request.headers.get("authorization", ""), hall_of(request).store.host_key
    return secrets.compare_digest(given.encode(), f"Bearer {wanted}".encode())


def _hosts_hall(request: Request) -> Hall:
    if not _is_host(request):
        raise HTTPException(403, "only the host may do that, from the link that the server printed")
    return hall_of(request)


async def art(request: Request) -> Response:
    return JSONResponse(sprites())


async def about(request: Request) -> Response:
    """The bots on offer, and where other computers find the server, if they can."""
    kinds = (*LEVELS, *hall_of(request).roster.offered)
    bots = [{"kind": kind, "title": title(kind)} for kind in kinds]
    return JSONResponse(
        {"bots": bots, "isHost": _is_host(request), "address": request.app.state.address}
    )


async def deal(request: Request) -> Response:
    given = await bodies.fields(request)
    kinds, names = (checks.items(key, given[key]) for key in ("kinds", "names"))
    seats = seated(kinds, names, hall_of(request).roster.offered)
    game = Game(len(seats), rules=Rules(given["removal"]))
    table = Table.opened(game, seats, hints=given.get("hints"))
    return shown(await hall_of(request).add(table), HOME)


async def load(request: Request) -> Response:
    saved = await run_in_threadpool(saves.read, await bodies.read(request, MAX_BYTES))
    table = hall_of(request).roster.check(Table.opened(*saved))
    return shown(await hall_of(request).add(table), HOME)


async def games(request: Request) -> Response:
    hall, skip = _hosts_hall(request), request.query_params.get("skip", "0")
    if not (skip.isdecimal() and len(skip) <= len(str(MAX_GAMES))):
        raise HTTPException(400, "skip must be a number of games")
    found = await hall.clerk.call(hall.store.latest, int(skip), GAMES_ON_A_PAGE + 1)
    page = [summary(*game) for game in found[:GAMES_ON_A_PAGE]]
    return JSONResponse({"games": page, "hasMore": len(found) > len(page)})


async def delete(request: Request) -> Response:
    await _hosts_hall(request).delete(request.path_params["key"])
    return JSONResponse({})


async def _refusal(request: Request, error: Exception) -> Response:
    status, words, headers = 422, str(error), None
    if isinstance(error, HTTPException):
        status, words, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, StoreError):
        log.warning("colorcore: %s", error)
        status = 507
    return Response(encoded({"error": words}), status, headers, "application/json")


def make_app(hall: Hall, host: str, address: str | None) -> Starlette:
    """`host` is the address that the server listens on, and `address` that of guests' links."""
    app = Starlette(
        routes=[
            *ROUTES,
            *(Route(f"/api/{do.__name__}", do) for do in (art, about, games)),
            *(Route(f"/api/{do.__name__}", do, methods=["POST"]) for do in (deal, load)),
            Route("/api/games/{key}", delete, methods=["DELETE"]),
            *_files(),
        ],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers=dict.fromkeys((HTTPException, ColorcoreError, TypeError), _refusal),
    )
    app.state.hall, app.state.address = hall, address
    return app
