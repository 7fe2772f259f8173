"""The problems to sample for."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from libreward.binding import json_lines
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


def read_problems(path: str, sources: Mapping[str, str]) -> list[Problem]:
    """Each problem once. `sources` says where the file keeps a field, if not under its own name."""
    names = {field: sources.get(field, field) for field in FIELDS}
    problems: dict[str, Problem] = {}
    unseen = set(sources.values())
    for record in read_records(path):
        unseen -= record.fields.keys()
        if names["problem"] not in record.fields:
            raise InputError(record.missing(names["problem"]) + "; name it with --field problem=SOURCE")
        found = {
            field: value for field, name in names.items() if (value := record.fields.get(name)) is not None
        }
        # As it will read from the output, so that a second run recognises it.
        problem = json.loads(json_lines.encode(found))
        text = problem.get("problem")
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{record.place}: `{names['problem']}` must hold text, not {text!r:.60}")
        if problems.setdefault(key_of(problem), problem)["problem"] != text:
            raise InputError(f"{record.place}: an earlier problem has {key_of(problem)} too")
    if not problems:
        raise InputError(f"{path} has no problems")
    if unseen:
        raise InputError(f"{path}: no record has the field `{min(unseen)}`")
    return list(problems.values())
