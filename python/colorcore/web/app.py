"""The routes. A change names the revision that it was meant for, and gets the table back."""

import mimetypes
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
from colorcore.engine.moves import parse_move
from colorcore.engine.rules import Rules
from colorcore.records.document import MAX_BYTES, Fields
from colorcore.table import saves
from colorcore.table.seats import seated
from colorcore.table.session import Table
from colorcore.web import bodies
from colorcore.web.guard import Guard
from colorcore.web.hall import Hall, Hosted
from colorcore.web.snapshot import snapshot, sprites


def _hall(request: Request) -> Hall:
    hall: Hall = request.app.state.hall
    return hall


def _hosted(request: Request) -> Hosted:
    return _hall(request).find(request.path_params["key"])


def _shown(hosted: Hosted) -> Response:
    return JSONResponse({"key": hosted.key, **snapshot(hosted.table)})


async def _change(request: Request) -> tuple[Hosted, Fields]:
    """The table, if the request is meant for it as it is. Await nothing between this and acting."""
    given = await bodies.fields(request)
    hosted = _hosted(request)
    hosted.check(bodies.revision(given))
    return hosted, given


async def art(request: Request) -> Response:
    return JSONResponse(sprites())


async def deal(request: Request) -> Response:
    given = await bodies.fields(request)
    kinds, names = (checks.items(key, given[key]) for key in ("kinds", "names"))
    seats = seated(kinds, names)
    game = Game(len(seats), rules=Rules(given["removal"]))
    return _shown(_hall(request).add(Table(game, seats)))


async def load(request: Request) -> Response:
    saved = await run_in_threadpool(saves.read, await bodies.read(request, MAX_BYTES))
    return _shown(_hall(request).add(Table(*saved)))


async def show(request: Request) -> Response:
    return _shown(_hosted(request))


async def save(request: Request) -> Response:
    table = _hosted(request).table
    return Response(saves.write(table.game, table.seats), media_type="application/json")


async def play(request: Request) -> Response:
    hosted, given = await _change(request)
    hosted.table.play(parse_move(given["move"]))
    return _shown(hosted)


async def undo(request: Request) -> Response:
    hosted, _ = await _change(request)
    hosted.table.undo()
    return _shown(hosted)


async def reveal(request: Request) -> Response:
    hosted, _ = await _change(request)
    hosted.table.reveal()
    return _shown(hosted)


async def advance(request: Request) -> Response:
    revision, hosted = bodies.revision(await bodies.fields(request)), _hosted(request)
    await hosted.advance(revision)
    return _shown(hosted)


async def hint(request: Request) -> Response:
    revision, hosted = bodies.revision(await bodies.fields(request)), _hosted(request)
    return JSONResponse({"move": str(await hosted.hint(revision))})


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    # A message may quote a lone surrogate, which UTF-8 cannot carry.
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, 422)


def make_app(hall: Hall, host: str) -> Starlette:
    # Windows may know scripts as plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    changes = (play, undo, reveal, advance, hint)
    app = Starlette(
        routes=[
            Route("/api/art", art),
            Route("/api/deal", deal, methods=["POST"]),
            Route("/api/load", load, methods=["POST"]),
            Route("/api/tables/{key}", show),
            Route("/api/tables/{key}/save", save),
            *(Route(f"/api/tables/{{key}}/{do.__name__}", do, methods=["POST"]) for do in changes),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers=dict.fromkeys((HTTPException, ColorcoreError, TypeError), _refusal),
    )
    app.state.hall = hall
    return app
