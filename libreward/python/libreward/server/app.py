"""The routes."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from libreward.binding import json_lines
from libreward.errors import ConfigError, InputError
from libreward.server.gate import Limits, Queue, TokenCheck
from libreward.server.metrics import MeteredReward, Metrics
from libreward.training import Reward, Settings
from libreward.training.local import LocalBackend
from libreward.training.protocols import openrlhf_reply, slime_reply

Body = dict[str, Any]
Route = Callable[[Reward, Body], object]


def _required(body: Body, *names: str) -> list[Any]:
    for name in names:
        if name not in body:
            raise InputError(f"the body has no `{name}`")
    return [body[name] for name in names]


def _rollouts(body: Body) -> list[Body]:
    [rollouts] = _required(body, "rollouts")
    if not isinstance(rollouts, list):
        raise InputError("`rollouts` must be a list")
    return rollouts


def _score(reward: Reward, body: Body) -> object:
    scored = reward.score(_rollouts(body), judge=bool(body.get("judge")), steps=bool(body.get("steps")))
    return {"results": [one.result for one in scored], "outcomes": [one.outcome for one in scored]}


def _slime_terms(reward: Reward, body: Body) -> dict[str, float]:
    return slime_reply(reward, *_required(body, "prompt", "response", "label"))


ROUTES: dict[str, Route] = {
    "/score": _score,
    "/prepare": lambda reward, body: {"rollouts": reward.load().prepare(_rollouts(body))},
    "/get_reward": lambda reward, body: openrlhf_reply(
        reward, *_required(body, "query", "prompts", "labels")
    ),
    "/slime": lambda reward, body: _slime_terms(reward, body)["reward"],
    "/slime/terms": _slime_terms,
}


def _answer(route: Route, reward: Reward, data: bytearray) -> bytes:
    try:
        return json.dumps(route(reward, json_lines.decode_object(data))).encode()
    except InputError as error:
        raise HTTPException(400, str(error).encode(errors="replace").decode()) from error
    except Exception as error:  # The user's verifier may raise anything.
        logging.getLogger("libreward").exception("a request failed")
        raise HTTPException(500, ascii(error)) from error


def create_app(settings: Settings, limits: Limits, token: str | None) -> FastAPI:
    """Loads the gold, the verifier and the model, so that a mistake in any of them fails here."""
    if settings.url or (settings.gold is None and not settings.gold_free):
        raise ConfigError("a server needs a gold file, or to be told to score gold-free, and takes no url")
    TokenCheck.validate(token)
    metrics, queue = Metrics(), Queue(limits)
    metrics.queue.set_function(lambda: queue.size)
    reward = MeteredReward(settings, metrics)
    settings.load_verifier()
    backend = reward.load()
    assert isinstance(backend, LocalBackend)

    app = FastAPI(openapi_url=None, redirect_slashes=False)
    if token is not None:
        app.add_middleware(TokenCheck, token=token)

    def add_route(path: str, route: Route) -> None:
        @app.post(path)
        async def post(request: Request) -> Response:
            started, status = time.perf_counter(), 200
            try:
                reply = await queue.run(request, lambda data: _answer(route, reward, data))
                return Response(reply, media_type="application/json")
            except HTTPException as refusal:
                status = refusal.status_code
                # OpenRLHF and slime show the status alone, so the cause must be in our log.
                logging.getLogger("libreward").warning("%s: %d %r", path, status, refusal.detail)
                raise
            finally:
                metrics.requests.labels(path, status).inc()
                metrics.seconds.observe(time.perf_counter() - started)

    for path, route in ROUTES.items():
        add_route(path, route)

    @app.get("/health")
    async def health() -> dict[str, str]:
        scorer = backend.scorer
        return {
            "status": "ok",
            "device": scorer.device,
            "precision": scorer.precision,
            "config_hash": scorer.config_hash,
        }

    @app.get("/metrics")
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app
