"""The application: the page's files, new games, and the host's list of games."""

import json
import mimetypes
import secrets
from collections.abc import Collection
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules
from colorcore.records.document import MAX_BYTES
from colorcore.table import saves
from colorcore.table.levels import LEVELS
from colorcore.table.seats import seated, title
from colorcore.table.session import HOME, Table
from colorcore.web import bodies
from colorcore.web.guard import Guard
from colorcore.web.live_table import log
from colorcore.web.routes import TABLE_ROUTES, table_response, tables_of
from colorcore.web.snapshot import sprites, summary
from colorcore.web.store import MAX_GAMES, StoreError
from colorcore.web.table_registry import TableRegistry

GAMES_ON_A_PAGE = 50

_STATIC = Path(__file__).with_name("static")
# On Windows any program can change the system's table, and a browser refuses a wrong type.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def _is_host(request: Request) -> bool:
    # Being on this machine proves nothing: a tunnel or another user is on it too.
    given = request.headers.get("authorization", "").encode()
    keys = request.app.state.host_keys
    return any(secrets.compare_digest(given, f"Bearer {key}".encode()) for key in keys)


def _tables_for_host(request: Request) -> TableRegistry:
    if not _is_host(request):
        raise HTTPException(403, "only the host may do that, from the link that the server printed")
    return tables_of(request)


async def art(request: Request) -> Response:
    return JSONResponse(sprites())


async def about(request: Request) -> Response:
    """The bots on offer, and where other computers find the server, if they can."""
    kinds = (*LEVELS, *tables_of(request).bots.offered)
    bots = [{"kind": kind, "title": title(kind)} for kind in kinds]
    return JSONResponse(
        {"bots": bots, "isHost": _is_host(request), "address": request.app.state.address}
    )


async def deal(request: Request) -> Response:
    given = await bodies.fields(request)
    kinds = checks.items("kinds", given["kinds"])
    names = checks.items("names", given["names"])
    seats = seated(kinds, names, tables_of(request).bots.offered)
    game = Game(len(seats), rules=Rules(given["removal"]))
    table = Table.opened(game, seats, hints=given.get("hints"))
    return table_response(await tables_of(request).add(table), HOME)


async def load(request: Request) -> Response:
    saved = await run_in_threadpool(saves.read, await bodies.read(request, MAX_BYTES))
    table = tables_of(request).bots.check(Table.opened(*saved))
    return table_response(await tables_of(request).add(table), HOME)


async def games(request: Request) -> Response:
    tables = _tables_for_host(request)
    skip = request.query_params.get("skip", "0")
    if not (skip.isdecimal() and len(skip) <= len(str(MAX_GAMES))):
        raise HTTPException(400, "skip must be a number of games")
    found = await tables.writer.call(tables.store.latest, int(skip), GAMES_ON_A_PAGE + 1)
    page = [summary(*game) for game in found[:GAMES_ON_A_PAGE]]
    return JSONResponse({"games": page, "hasMore": len(found) > len(page)})


async def delete(request: Request) -> Response:
    await _tables_for_host(request).delete(request.path_params["key"])
    return JSONResponse({})


async def _error_response(request: Request, error: Exception) -> Response:
    status = 422
    message = str(error)
    headers = None
    if isinstance(error, HTTPException):
        status = error.status_code
        message = error.detail
        headers = error.headers
    elif isinstance(error, StoreError):
        log.warning("colorcore: %s", error)
        status = 507
    # `JSONResponse` cannot encode a message that quotes half of a surrogate pair.
    return Response(json.dumps({"error": message}), status, headers, "application/json")


def make_app(
    tables: TableRegistry, host: str, address: str | None, host_keys: Collection[str]
) -> Starlette:
    """`host` is the address that the server listens on, and `address` that of guests' links."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    api = [
        *TABLE_ROUTES,
        *(Route(f"/{do.__name__}", do) for do in (art, about, games)),
        *(Route(f"/{do.__name__}", do, methods=["POST"]) for do in (deal, load)),
        Route("/games/{key}", delete, methods=["DELETE"]),
    ]
    # An installer may link each file to its cache.
    page = StaticFiles(directory=_STATIC, html=True, follow_symlink=True)
    app = Starlette(
        routes=[Mount("/api", routes=api), Mount("/", page)],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers=dict.fromkeys(
            (HTTPException, ColorcoreError, TypeError), _error_response
        ),
    )
    app.state.tables = tables
    app.state.address = address
    app.state.host_keys = host_keys
    return app
