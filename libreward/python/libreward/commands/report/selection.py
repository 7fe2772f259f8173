"""Which records of a file go on the page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from libreward.commands.record_file import Record
from libreward.errors import InputError


class Selection(NamedTuple):
    records: list[Record]  # With their siblings, on which their rewards depend.
    chosen: list[int]  # Indices into those. Empty for a page on the whole group.


def group_of(record: Record) -> str | None:
    """Of a rollout or of its result."""
    details = record.fields.get("details")
    group = record.ours.get("group", details.get("group") if isinstance(details, dict) else None)
    return None if group is None else str(group)


def select(records: Sequence[Record], rows: Sequence[int], group: str | None, name: str) -> Selection:
    if len(records) < max(rows, default=1):
        raise InputError(f"{name} has no row {max(rows, default=1)}; it has {len(records)}")
    groups = list(dict.fromkeys(map(group_of, records)))
    if not rows and group is None and len(groups) == 1:
        [group] = groups
    some_groups = ", ".join(f"{one!r:.40}" for one in [one for one in groups if one is not None][:5])
    if group is not None:
        if group not in groups:
            raise InputError(f"{name} has no group {group!r}; it has {some_groups or 'none'}")
        return Selection([record for record in records if group_of(record) == group], [])
    if not rows and len(records) > 2:
        or_group = f", or a group such as {some_groups} with --group NAME" if some_groups else ""
        raise InputError(
            f"{name} has more than two rollouts; choose one with --row N, two to compare{or_group}"
        )

    chosen = [row - 1 for row in rows] or list(range(len(records)))
    their_groups = {group_of(records[index]) for index in chosen} - {None}
    kept = [i for i, record in enumerate(records) if i in chosen or group_of(record) in their_groups]
    return Selection([records[index] for index in kept], [kept.index(index) for index in chosen])
