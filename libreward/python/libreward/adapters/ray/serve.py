"""The server as a Ray Serve deployment."""

from __future__ import annotations

from typing import Any

from libreward.binding import install
from libreward.errors import ConfigError
from libreward.training import Settings, tokens

with install.needs_extra("ray"):
    from ray import serve

    from libreward.server import Limits, create_app
    from libreward.server.gate import CALLS_AT_ONCE


def deployment(
    *,
    replicas: int = 2,
    cpus_per_replica: float = 4,
    gpus_per_replica: float = 0,
    token: str | None = None,
    no_token: bool = False,
    limits: Limits | None = None,
    **settings: Any,
) -> Any:
    """The app of `reward serve`, for `ray.serve.run`. Other keywords are those of `Settings`."""
    token = tokens.from_environment() if token is None else tokens.checked(token)
    if token is None and not no_token:
        raise ConfigError("Ray Serve may listen on every address: give a token, or no_token=True")
    checked, bounds = Settings.of(settings), limits or Limits()

    def build_app() -> Any:
        return create_app(checked, bounds, token)

    return serve.deployment(
        serve.ingress(build_app)(),
        name="libreward",
        num_replicas=replicas,
        ray_actor_options={"num_cpus": cpus_per_replica, "num_gpus": gpus_per_replica},
        max_ongoing_requests=CALLS_AT_ONCE,
        max_queued_requests=bounds.max_queue,
        logging_config={"enable_access_log": False},  # Paths may hold the token.
    ).bind()
