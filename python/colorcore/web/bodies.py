"""Reading a request's body, within limits."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from colorcore.base.errors import RecordError
from colorcore.records.document import Fields, parse
from colorcore.web.connection import TIMEOUT_SECONDS

MAX_REQUEST = 4096


async def read(request: Request, limit: int) -> bytes:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "a request must be sent as application/json")
    body = bytearray()
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise HTTPException(413, f"that is larger than the limit of {limit:,} bytes")
    except TimeoutError:
        raise HTTPException(408, f"the request took more than {TIMEOUT_SECONDS} s") from None
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut off") from None
    return bytes(body)


async def fields(request: Request) -> Fields:
    try:
        return parse((await read(request, MAX_REQUEST)).decode())
    except (RecordError, UnicodeDecodeError):
        raise HTTPException(400, "a request must be a JSON object") from None
