"""Detailed results for the rollouts on a page."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Sequence

from libreward.binding import json_lines
from libreward.commands.record_file import Record
from libreward.errors import InputError

SCORE_OPTIONS = {
    "gold": "FILE",
    "field": "FIELD=SOURCE",
    "config": "FILE",
    "device": "DEVICE",
    "threads": "N",
    "cache": "DIR",
}


def results_of(records: Sequence[Record], score_options: Sequence[str]) -> list[Record]:
    """Results stay as they are. Rollouts go through `reward score`, and a list of responses gives several."""
    if not all(record.fields.keys() >= {"alignment", "terms"} for record in records):
        return _score(records, score_options)
    for record in records:
        if not record.fields.keys() >= {"details", "step_rewards"}:
            raise InputError(f"{record.place}: to be drawn, a result needs reward score --details --steps")
    if score_options:
        raise InputError(
            f"{records[0].place}: this is scored already, so {score_options[0]} would do nothing"
        )
    return list(records)


def _score(rollouts: Sequence[Record], options: Sequence[str]) -> list[Record]:
    command = [sys.executable, "-m", "libreward", "score", "-", "--details", "--steps", *options]
    lines = b"\n".join(json_lines.encode(rollout.fields) for rollout in rollouts)
    scoring = subprocess.run(command, input=lines, stdout=subprocess.PIPE)
    place = rollouts[0].place + (" or a rollout beside it" if rollouts[1:] else "")
    if scoring.returncode != 0:
        raise InputError(f"could not score {place}")
    return [Record(place, json.loads(line), {}) for line in scoring.stdout.splitlines()]
