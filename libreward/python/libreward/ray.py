"""The server as a Ray Serve deployment, and offline scoring with Ray Data. Ray does all the scheduling."""

from __future__ import annotations

import io
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from libreward.binding import install, json_lines
from libreward.errors import ConfigError, InputError
from libreward.training import Reward, Settings
from libreward.training.reward import GOLD_FIELDS

with install.needs_extra("ray"):
    import pyarrow
    import ray.data
    from ray import serve
    from ray.data.datasource import FileBasedDatasource

    from libreward.server import Limits, create_app
    from libreward.server.gate import CALLS_AT_ONCE, TokenCheck


def _with_threads(settings: Settings, cpus: float) -> Settings:
    """Ray's CPUs are only bookkeeping, so each worker would otherwise start a thread for every core."""
    if settings.config is None or isinstance(settings.config, Mapping):
        settings.config = {"threads": max(1, int(cpus)), **(settings.config or {})}
    return settings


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
    if token is None and not no_token:
        raise ConfigError("Ray Serve may listen on every address: give a token, or no_token=True")
    TokenCheck.validate(token)
    checked, bounds = _with_threads(Settings(**settings), cpus_per_replica), limits or Limits()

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


class _JsonLines(FileBasedDatasource):
    """Whole lines. Ray's JSON reader forces one type on each field, and its text reader splits at U+2028."""

    def _read_stream(self, f: Any, path: str) -> Iterator[Any]:
        lines = ((f"{path}:{number}", line) for number, line in enumerate(io.BufferedReader(f), start=1))
        while block := list(itertools.islice(lines, 1024)):
            yield pyarrow.Table.from_pylist(
                [{"place": place, "line": line} for place, line in block if line.strip()]
            )


def _parse(row: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return json_lines.decode_object(row["line"])
    except InputError as error:
        raise InputError(f"{row['place']}: {error}") from None


class _Worker:
    def __init__(self, settings: Settings, are_lines: bool, steps: bool) -> None:
        self._reward = Reward(settings)
        self._are_lines = are_lines
        self._steps = steps

    def __call__(self, batch: Any) -> Any:
        rows = map(_parse, batch.to_pylist()) if self._are_lines else batch.to_pylist()
        requests = [
            self._reward.pick(row, (*GOLD_FIELDS, "trace", "prompt", "messages", "outcome")) for row in rows
        ]
        judge = self._reward.settings.verifier is not None
        scored = self._reward.score(requests, judge=judge, steps=self._steps)
        return pyarrow.table(
            {"reward": [one.reward for one in scored], "result": [json.dumps(one.result) for one in scored]}
        )


def score_dataset(
    source: Any,
    *,
    workers: int = 2,
    cpus_per_worker: float = 4,
    gpus_per_worker: float = 0,
    batch_size: int = 64,
    steps: bool = False,
    **settings: Any,
) -> Any:
    """A lazy Dataset with, for each rollout in order, its `reward` and its whole `result` as JSON text.

    `source` is a Dataset, or the path of a Parquet or JSON Lines file. Other keywords go to `Settings`.
    """
    are_lines = False
    if isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        are_lines = not path.endswith(".parquet")
        source = ray.data.read_datasource(_JsonLines(path)) if are_lines else ray.data.read_parquet(path)
    # Small blocks keep every worker busy, and a dead one loses little.
    scored = source.repartition(target_num_rows_per_block=batch_size).map_batches(
        _Worker,
        fn_constructor_args=(_with_threads(Settings(**settings), cpus_per_worker), are_lines, steps),
        batch_size=batch_size,
        batch_format="pyarrow",
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=cpus_per_worker,
        num_gpus=gpus_per_worker,
    )
    scored.context.execution_options.preserve_order = True
    return scored
