"""What a request must pass before it is scored: the token, the limits and the queue."""

from __future__ import annotations

import asyncio
import dataclasses
import hmac
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

# The scorer merges the steps of all the calls that wait in it, so this many requests share its batches.
CALLS_AT_ONCE = 128
# Twice OpenRLHF's usual 8,192 requests, at 256 KiB each.
MAX_QUEUED_BYTES = 4 << 30

# Answers a body. The event is set once nobody waits for the answer.
Answer = Callable[[bytearray, threading.Event], bytes]


@dataclasses.dataclass(frozen=True)
class Limits:
    max_body_mb: int = 64
    max_rollouts: int = 8192
    max_queue: int = 65536
    max_upload_seconds: int = 60


class TokenCheck:
    """Takes the token from an `Authorization: Bearer` header or the start of the path. /health needs none."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] != "lifespan":
            root = scope.get("root_path", "")
            first, slash, rest = scope["path"].removeprefix(root).removeprefix("/").partition("/")
            header = dict(scope["headers"]).get(b"authorization", b"")
            if hmac.compare_digest(first.encode(errors="replace"), self._token):
                scope = {**scope, "path": root + slash + rest}
            elif first + slash != "health" and not hmac.compare_digest(header, b"Bearer " + self._token):
                cause = "the token is missing or wrong: set LIBREWARD_TOKEN, or start the path with it"
                app = JSONResponse({"detail": cause}, 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)


class Queue:
    """Bounds the requests that are held, in number and in bytes, and runs them on threads in turn."""

    def __init__(self, limits: Limits) -> None:
        self.size = 0
        self._bytes = 0
        self._limits = limits
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE, "libreward")

    @property
    def is_full(self) -> bool:
        return self.size >= self._limits.max_queue or self._bytes >= MAX_QUEUED_BYTES

    async def run(self, request: Request, answer: Answer) -> bytes:
        self._check_size(int(request.headers.get("content-length", 0)))
        if self.is_full:
            raise _full()
        body, seconds = bytearray(), self._limits.max_upload_seconds
        self.size += 1
        try:
            try:
                await asyncio.wait_for(self._read(request, body), seconds)
            except asyncio.TimeoutError:
                cause = f"the body did not arrive within {seconds} s"
                raise HTTPException(408, cause, {"Connection": "close"}) from None
            return await self._answer_unless_left(request, answer, body)
        except ClientDisconnect:
            raise HTTPException(499, "the caller left") from None
        finally:
            self.size -= 1
            self._bytes -= len(body)
            body.clear()  # A call that was cancelled holds it until its turn.

    def _check_size(self, size: int) -> None:
        if size > self._limits.max_body_mb << 20:
            raise HTTPException(
                413, f"the body is larger than {self._limits.max_body_mb} MiB (--max-body-mb)"
            )

    async def _read(self, request: Request, body: bytearray) -> None:
        async for piece in request.stream():
            body += piece
            self._bytes += len(piece)
            self._check_size(len(body))
            if self._bytes > max(MAX_QUEUED_BYTES, len(body)):
                raise _full()

    async def _answer_unless_left(self, request: Request, answer: Answer, body: bytearray) -> bytes:
        """A caller that timed out sends its request again, and scoring both would only deepen the jam."""
        cancel = threading.Event()
        work = asyncio.get_running_loop().run_in_executor(self._threads, answer, body, cancel)
        # After the body, only a disconnection can come.
        left: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
            return work.result()
        finally:
            cancel.set()
            work.cancel()
            left.cancel()


def _full() -> HTTPException:
    return HTTPException(503, "the queue is full: try again", {"Retry-After": "1"})
