"""Divides records among requests or workers, and keeps each group whole."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from libreward.binding import json_lines
from libreward.training.scored import Fields, Record


def group_key(record: Record, fields: Fields) -> str | None:
    """Equal for siblings, in any spelling of their label. Other records may share it, which does no harm."""
    label = record.get("group")
    if source := fields.get("group"):
        row = record.get("dataset_row")
        if row is None or label is None:
            mapped = _reach(record if row is None else row, source)
            label = label if mapped is None else mapped
    label = json.loads(json_lines.encode({"": label}))[""]
    label = label[0] if isinstance(label, list) and len(label) == 1 else label
    if label is None:
        return None
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        return str(float(label))
    return json.dumps(label, sort_keys=True)


def batches(
    records: Sequence[Record], fields: Fields, max_records: int, max_bytes: int
) -> Iterator[tuple[list[int], list[bytes]]]:
    """The places of each batch's records, and their JSON. Only a group that is too large passes a limit."""
    groups: dict[int | str, list[int]] = {}
    lines = json_lines.encode_lines(records).split(b"\n")
    for place, record in enumerate(records):
        groups.setdefault(group_key(record, fields) or place, []).append(place)
    places: list[int] = []
    size = 0
    for group in groups.values():
        group_size = sum(len(lines[place]) for place in group)
        if places and (len(places) + len(group) > max_records or size + group_size > max_bytes):
            yield places, [lines[place] for place in places]
            places, size = [], 0
        places += group
        size += group_size
    if places:
        yield places, [lines[place] for place in places]


def _reach(row: Any, source: str) -> Any:
    if not isinstance(row, Mapping):
        return None
    outer, dot, inner = source.partition(".")
    return row.get(source) if source in row or not dot else _reach(row.get(outer), inner)
