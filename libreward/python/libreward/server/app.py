"""Puts the routes behind the gate, and turns failures into statuses and log lines."""

from __future__ import annotations

import dataclasses
import functools
import json
import logging
import threading
import time

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from libreward.binding import json_lines
from libreward.errors import ConfigError, InputError, VerifierError
from libreward.server.gate import Limits, Queue, TokenCheck
from libreward.server.metrics import MeteredReward, Metrics
from libreward.server.routes import ROUTES, Job
from libreward.training import Settings, tokens
from libreward.training.local import LocalBackend
from libreward.training.verifier import described

# Within the time that the server allows itself to shut down.
VERIFIER_SECONDS = 30.0


def _refusal(error: Exception, token: str | None) -> HTTPException:
    if isinstance(error, InputError | VerifierError):
        # Not 5xx, which clients try again.
        status, cause = 400 if isinstance(error, InputError) else 424, str(error)
    else:
        status, cause = 500, described(error)
    return HTTPException(status, tokens.hidden(cause, token).encode(errors="replace").decode())


def create_app(settings: Settings, limits: Limits, token: str | None) -> FastAPI:
    """Loads the gold, the verifier and the model, so that a mistake in any of them fails here."""
    if settings.url or (settings.gold is None and not settings.gold_free):
        raise ConfigError("a server needs a gold file, or to be told to score gold-free, and takes no url")
    tokens.checked(token)
    metrics, queue = Metrics(), Queue(limits)
    metrics.queue.set_function(lambda: queue.size)
    timeout = settings.verifier_timeout or VERIFIER_SECONDS
    reward = MeteredReward(dataclasses.replace(settings, verifier_timeout=timeout), metrics)
    reward.check([])
    assert isinstance(reward.backend, LocalBackend)
    scorer = reward.backend.scorer
    config_hash = scorer.config_hash

    app = FastAPI(openapi_url=None, redirect_slashes=False)
    if token is not None:
        app.add_middleware(TokenCheck, token=token)

    def answer(path: str, data: bytearray, cancel: threading.Event) -> bytes:
        try:
            job = Job(reward, config_hash, limits.max_rollouts, json_lines.decode_object(data), cancel)
            return json.dumps(ROUTES[path](job)).encode()
        except HTTPException:
            raise
        except Exception as error:
            raise _refusal(error, token) from None

    def add_route(path: str) -> None:
        @app.post(path)
        async def post(request: Request) -> Response:
            started, status = time.perf_counter(), 200
            try:
                reply = await queue.run(request, functools.partial(answer, path))
                return Response(reply, media_type="application/json")
            except HTTPException as refusal:
                status = refusal.status_code
                # OpenRLHF and slime show the status alone, so the cause must be in our log. %r keeps it to
                # one line, with no control characters.
                logging.getLogger("libreward").warning("%s: %d %r", path, status, refusal.detail)
                raise
            finally:
                metrics.requests.labels(path, status).inc()
                metrics.seconds.observe(time.perf_counter() - started)

    for path in ROUTES:
        add_route(path)

    @app.get("/health")
    async def health() -> Response:
        state = {
            "status": "full" if queue.is_full else "ok",
            "device": scorer.device,
            "precision": scorer.precision,
            "config_hash": config_hash,
        }
        return JSONResponse(state, 503 if queue.is_full else 200)

    @app.get("/metrics")
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app
