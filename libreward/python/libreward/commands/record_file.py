"""Files of records, for the commands that are written in Python. The library does the reading."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from libreward import tables
from libreward.binding import preparer


class Record(NamedTuple):
    place: str  # For messages.
    fields: dict[str, Any]  # As they were written, and in that order.
    ours: dict[str, Any]  # Its gold and its group, under the library's names.


def read_records(path: str, sources: Iterable[tuple[str, str]] = ()) -> list[Record]:
    """The path "-" is standard input. Each of `sources` is a field of ours and where the file keeps it."""
    name, data = ("standard input", sys.stdin.buffer.read()) if path == "-" else (path, tables.read(path))
    return [
        Record(
            f"{name}:{record['line']}",
            json.loads(record["text"], parse_constant=lambda _: None, strict=False),
            record["fields"],
        )
        for record in preparer.read_records(name, data, sources)
    ]
