"""What a request must pass before it is scored: the token, the body limit and the queue."""

from __future__ import annotations

import asyncio
import dataclasses
import hmac
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from libreward.errors import ConfigError

# The scorer merges the steps of all the calls that wait in it, so this many requests share its batches.
CALLS_AT_ONCE = 128
MAX_QUEUED_BYTES = 1 << 30


@dataclasses.dataclass(frozen=True)
class Limits:
    max_body_mb: int = 64
    max_queue: int = 4096


class TokenCheck:
    """Takes the token from an `Authorization: Bearer` header or the start of the path. /health needs none."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    @staticmethod
    def validate(token: str | None) -> None:
        if token is not None and not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
            raise ConfigError("the token must be at least 16 letters, digits, - or _")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            root = scope.get("root_path", "")
            first, slash, rest = scope["path"].removeprefix(root).removeprefix("/").partition("/")
            header = dict(scope["headers"]).get(b"authorization", b"")
            if hmac.compare_digest(first.encode(errors="replace"), self._token):
                scope = {**scope, "path": root + slash + rest}
            elif first + slash != "health" and not hmac.compare_digest(header, b"Bearer " + self._token):
                cause = "the token is missing or wrong: start the path with it, or send it as a Bearer"
                app = JSONResponse({"detail": cause}, 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)


class Queue:
    """Bounds the requests that are held, in number and in bytes, and runs them on threads in turn."""

    def __init__(self, limits: Limits) -> None:
        self.size = 0
        self._bytes = 0
        self._limits = limits
        self._turns = asyncio.Semaphore(CALLS_AT_ONCE)
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE, "libreward")

    async def run(self, request: Request, answer: Callable[[bytearray], bytes]) -> bytes:
        body = bytearray()
        self.size += 1
        try:
            await self._read(request, body)
            async with self._turns:
                # A caller that timed out sends its request again, and scoring both would only deepen the jam.
                if await request.is_disconnected():
                    raise ClientDisconnect
                return await asyncio.get_running_loop().run_in_executor(self._threads, answer, body)
        except ClientDisconnect:
            raise HTTPException(499, "the caller left") from None
        finally:
            self.size -= 1
            self._bytes -= len(body)

    async def _read(self, request: Request, body: bytearray) -> None:
        full = HTTPException(503, "the queue is full: try again", {"Retry-After": "1"})
        too_large = HTTPException(413, f"the body is larger than {self._limits.max_body_mb} MiB")
        max_bytes = self._limits.max_body_mb << 20
        if int(request.headers.get("content-length", 0)) > max_bytes:
            raise too_large
        if self.size > self._limits.max_queue:
            raise full
        async for piece in request.stream():
            body += piece
            self._bytes += len(piece)
            if len(body) > max_bytes:
                raise too_large
            if self._bytes > max(MAX_QUEUED_BYTES, max_bytes):
                raise full
