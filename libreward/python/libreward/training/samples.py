"""Keeps some of a run's rollouts, for `reward score` and `reward evaluate` to replay."""

from __future__ import annotations

import hashlib
import logging
import os
import socket
import threading
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from libreward.binding import json_lines
from libreward.binding.results import Result
from libreward.binding.scorer import Scorer
from libreward.training.settings import PathName


class Samples:
    """Writes HASH.yaml, and a HASH-HOST-PID.jsonl for each process, as appends may interleave on NFS."""

    def __init__(self, folder: PathName, rate: float, scorer: Scorer) -> None:
        self._rate = rate
        self._config_hash = scorer.config_hash
        self._lock = threading.Lock()
        self._path = Path(folder, f"{self._config_hash}-{socket.gethostname()}-{os.getpid()}.jsonl")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._path.with_suffix(".partial")
        draft.write_text(scorer.config_yaml)
        draft.replace(Path(folder, f"{self._config_hash}.yaml"))

    def offer(self, rollouts: Sequence[Mapping[str, Any]], results: Sequence[Result]) -> None:
        lines, call = [], uuid.uuid4().hex[:12]
        for rollout, result in zip(rollouts, results, strict=True):
            # Chosen by problem, so that every process keeps the same groups, and keeps them whole.
            text = rollout["problem"] or "".join(rollout["solutions"]) or rollout["trace"]
            problem = hashlib.sha256(text.encode()).hexdigest()[:16]
            if int(problem, 16) < self._rate * 16 ** len(problem):
                name = problem if rollout["id"] is None else rollout["id"]
                extras = {"id": name, "reward": result["reward"], "config_hash": self._config_hash}
                if "group" in rollout:  # A trainer uses its labels again, and a replay must not merge them.
                    extras["group"] = f"{call}-{rollout['group']}"
                lines.append(json_lines.encode({**rollout, **extras}) + b"\n")
        try:
            if lines:
                self._append(b"".join(lines))
        except OSError as error:  # A full disk must not end the training run.
            logging.getLogger("libreward").warning("cannot save samples in %s: %s", self._path, error)

    def _append(self, lines: bytes) -> None:
        with self._lock, self._path.open("ab", buffering=0) as file:
            size = file.tell()
            if file.write(lines) < len(lines):
                file.truncate(size)
                raise OSError("the disk is full")
