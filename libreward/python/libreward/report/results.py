"""Detailed results for the rollouts on a page."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Sequence

from libreward import _json
from libreward._record_file import Record
from libreward.errors import InputError

SCORE_OPTIONS = {"gold": "FILE", "config": "FILE", "device": "DEVICE", "threads": "N", "cache": "DIR"}


def results_of(records: Sequence[Record], score_options: Sequence[str]) -> list[Record]:
    """Results stay as they are. Rollouts go through `reward score`, which alone knows how to read them."""
    if all("trace" in record.fields for record in records):
        return _score(records, score_options)
    for record in records:
        if "alignment" not in record.fields:
            raise InputError(record.missing("trace") + ", and is neither a study nor a result")
        if not record.fields.keys() >= {"details", "step_rewards"}:
            raise InputError(f"{record.place}: to be drawn, a result needs reward score --details --steps")
    if score_options:
        raise InputError(
            f"{records[0].place}: this is scored already, so {score_options[0]} would do nothing"
        )
    return list(records)


def _score(rollouts: Sequence[Record], options: Sequence[str]) -> list[Record]:
    command = [sys.executable, "-m", "libreward", "score", "-", "--details", "--steps", *options]
    lines = b"\n".join(_json.encode(rollout.fields) for rollout in rollouts)
    scoring = subprocess.run(command, input=lines, stdout=subprocess.PIPE)
    if scoring.returncode != 0:
        raise InputError(f"could not score {' and '.join(rollout.place for rollout in rollouts)}")
    return [
        Record(rollout.place, {"outcome": rollout.fields.get("outcome"), **json.loads(line)})
        for rollout, line in zip(rollouts, scoring.stdout.splitlines(), strict=True)
    ]
