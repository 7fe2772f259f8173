"""The output of `reward generate`, which is also its only record of progress."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from libreward.binding import json_lines
from libreward.commands.generate.problems import Problem, key_of
from libreward.errors import InputError

VERSION = 1

_ROW_START = b'{"version": '
_ROW_FIELDS = {"version": int, "model": str, "sample": int, "settings": dict, "problem": str}


class RolloutFile:
    """Locked while open. Rows are appended whole, so a kill can tear only the last, which is made anew."""

    def __init__(self, path: str, model: str, settings: Mapping[str, Any]) -> None:
        if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
            raise InputError(f"the output must be a regular file, which {path} is not")
        self.path, self.model, self.settings = path, model, settings
        self._texts: dict[str, str] = {}
        self._done: set[tuple[str, int]] = set()

    def __enter__(self) -> RolloutFile:
        self._file = open(self.path, "a+b")
        try:
            self._lock()
            self._read()
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def missing(self, problems: Sequence[Problem], samples: int) -> list[tuple[Problem, int]]:
        """The problems and sample numbers that have no row yet."""
        for problem in problems:
            if self._texts.get(key_of(problem), problem["problem"]) != problem["problem"]:
                raise InputError(f"{self.path} has another problem under {key_of(problem)}; use a new file")
        return [
            (problem, sample)
            for problem in problems
            for sample in range(samples)
            if (key_of(problem), sample) not in self._done
        ]

    def append(self, problem: Problem, sample: int, reply: Mapping[str, Any]) -> None:
        head = {"version": VERSION, "model": self.model, "sample": sample, "settings": self.settings}
        self._file.write(json_lines.encode({**head, **problem, **reply}) + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())

    def _lock(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing {self.path}") from None

    def _read(self) -> None:
        self._file.seek(0)
        line = b"\n"
        for number, line in enumerate(self._file, 1):
            if _is_torn(line):
                self._file.truncate(self._file.tell() - len(line))
                return
            if line.strip():
                self._note(_parse(line), f"{self.path}:{number}")
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def _note(self, row: object, place: str) -> None:
        if not isinstance(row, dict) or not all(
            isinstance(row.get(name), kind) for name, kind in _ROW_FIELDS.items()
        ):
            raise InputError(f"{place}: not a row that reward generate wrote; use a new file")
        if row["version"] != VERSION:
            raise InputError(
                f"{place}: the row has version {row['version']!r}, and this release reads {VERSION}"
            )
        self._texts[key_of(row)] = row["problem"]
        if row["model"] != self.model:
            return
        if "max_tokens" in row["settings"] and "max_tokens" not in self.settings and not self._done:
            self.settings = {**self.settings, "max_tokens": row["settings"]["max_tokens"]}
        if row["settings"] != self.settings:
            raise InputError(
                f"{place}: this model was sampled with {row['settings']}, not {self.settings}; "
                "use those settings or a new file"
            )
        self._done.add((key_of(row), row["sample"]))


def _is_torn(line: bytes) -> bool:
    """Whether it is the start of one row and nothing more."""
    if line.endswith(b"\n") or not _ROW_START.startswith(line[: len(_ROW_START)]):
        return False
    try:
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
    except json.JSONDecodeError:
        return True
    return False


def _parse(line: bytes) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
