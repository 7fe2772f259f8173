"""The problems to sample for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from libreward.commands.record_file import read_records
from libreward.errors import InputError

FIELDS = ("id", "problem", "solutions", "answer")

# Those of FIELDS that the record has.
Problem = dict[str, Any]


def key_of(problem: Problem) -> str:
    """Its id, where 7, 7.0 and "7" are the same, or else its text."""
    label = problem.get("id")
    if label is None:
        return f"problem {problem['problem']!r}"
    return f"id {str(int(label) if isinstance(label, float) and label.is_integer() else label)!r}"


def read_problems(path: str, sources: Sequence[tuple[str, str]]) -> list[Problem]:
    """Each problem once. `sources` says where the file keeps a field, if not under its own name."""
    problems: dict[str, Problem] = {}
    for record in read_records(path, sources):
        problem = {field: record.ours[field] for field in FIELDS if field in record.ours}
        text = problem.setdefault("problem", record.ours.get("prompt"))
        if text is None and "problem" not in record.fields:
            raise InputError(
                f"{record.place}: no `problem` field; the record has {list(record.fields)!r:.200}; "
                "name it with --field problem=SOURCE"
            )
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{record.place}: `problem` must hold text, not {text!r:.60}")
        if problems.setdefault(key_of(problem), problem)["problem"] != text:
            raise InputError(f"{record.place}: an earlier problem has {key_of(problem)} too")
    if not problems:
        raise InputError(f"{path} has no problems")
    return list(problems.values())
