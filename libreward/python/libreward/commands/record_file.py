"""Files of JSON objects, for the commands that run without the native library."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any, NamedTuple

from libreward.errors import InputError

MAX_BYTES = 1 << 30

_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


class Record(NamedTuple):
    place: str  # For messages.
    fields: dict[str, Any]

    def missing(self, field: str) -> str:
        return f"{self.place}: no `{field}` field; the record has {list(self.fields)!r:.200}"


def read_records(path: str) -> Iterator[Record]:
    """From JSON Lines or a JSON array; "-" is standard input."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    name = "standard input" if path == "-" else path
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is longer than {MAX_BYTES >> 30} GiB")
    for line, value in _values(data.decode(errors="replace"), name):
        for number, fields in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"{name}: element {number}" if isinstance(value, list) else f"{name}:{line}"
            if not isinstance(fields, dict):
                raise InputError(f"{place}: expected a JSON object, not {fields!r:.60}")
            yield Record(place, fields)


def _values(text: str, name: str) -> Iterator[tuple[int, object]]:
    line, counted, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, end = _DECODER.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}:{line}: not JSON in UTF-8: {error}") from None
        yield line, value
