"""Offline scoring with Ray Data."""

from __future__ import annotations

import io
import itertools
import json
import os
import zlib
from collections.abc import Iterator
from typing import Any

from libreward.binding import install, json_lines
from libreward.errors import InputError
from libreward.training import Reward, Settings
from libreward.training.batches import group_key
from libreward.training.scored import Fields

with install.needs_extra("ray"):
    import pyarrow
    import ray.data
    from ray.data.datasource import FileBasedDatasource


class _JsonLines(FileBasedDatasource):
    """Whole lines. Ray's JSON reader forces one type on each field, and its text reader splits at U+2028."""

    def _read_stream(self, f: Any, path: str) -> Iterator[Any]:
        lines = ((f"{path}:{number}", line) for number, line in enumerate(io.BufferedReader(f), start=1))
        while block := list(itertools.islice(lines, 1024)):
            yield pyarrow.Table.from_pylist(
                [{"place": place, "line": line} for place, line in block if line.strip()]
            )


def _as_lines(batch: Any) -> Any:
    return pyarrow.Table.from_pylist(
        [{"place": "", "line": json_lines.encode(row)} for row in batch.to_pylist()]
    )


def _record(row: dict[str, Any]) -> dict[str, Any]:
    try:
        return json_lines.decode_object(row["line"])
    except InputError as error:
        raise InputError(f"{row['place']}: {error}") from None


class _Worker:
    def __init__(self, settings: Settings, steps: bool) -> None:
        self._reward = Reward(settings)
        self._steps = steps

    def __call__(self, batch: Any) -> Any:
        records = [_record(row) for row in batch.to_pylist()]
        scored = self._reward.score(records, judge=self._reward.verifier is not None, steps=self._steps)
        table = pyarrow.table(
            {"reward": [one.reward for one in scored], "result": [json.dumps(one.result) for one in scored]}
        )
        return table.append_column("id", batch["id"]) if "id" in batch.column_names else table


def _lines_of(source: Any) -> Any:
    if isinstance(source, str | os.PathLike):
        path = os.fspath(source)
        if not path.endswith(".parquet"):
            return ray.data.read_datasource(_JsonLines(path))
        source = ray.data.read_parquet(path)
    return source.map_batches(_as_lines, batch_format="pyarrow")


def _by_batch(lines: Any, fields: Fields, batch_size: int) -> Any:
    """Numbers the rows in `id`, and divides them into batches that each hold whole groups."""
    lines = lines.materialize()
    count = lines.count()
    batches = -(-count // batch_size)

    def with_batch(row: dict[str, Any]) -> dict[str, Any]:
        key = group_key(_record(row), fields)
        return row | {"batch": (row["id"] if key is None else zlib.crc32(key.encode())) % batches}

    return lines.zip(ray.data.range(count)).map(with_batch).groupby("batch")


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

    `source` is a Dataset, or the path of a Parquet or JSON Lines file. It is read at once, to look for
    groups. Other keywords go to `Settings`.
    """
    checked = Settings.of(settings)
    fields, lines = checked.fields, _lines_of(source)
    lines.context.execution_options.preserve_order = True
    on_workers = {
        "fn_constructor_args": (checked, steps),
        "batch_format": "pyarrow",
        "compute": ray.data.ActorPoolStrategy(size=workers),
        "num_cpus": cpus_per_worker,
        "num_gpus": gpus_per_worker,
    }
    if lines.filter(lambda row: group_key(_record(row), fields) is not None).take(1):
        scored = _by_batch(lines, fields, batch_size).map_groups(_Worker, **on_workers)
        return scored.sort("id").drop_columns(["id"])
    # Small blocks keep every worker busy, and a dead one loses little.
    blocks = lines.repartition(target_num_rows_per_block=batch_size)
    return blocks.map_batches(_Worker, batch_size=batch_size, **on_workers)
