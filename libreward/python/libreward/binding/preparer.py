"""The preparer of the C ABI, for Python."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from libreward import tables
from libreward.binding import capi, json_lines
from libreward.binding.interrupt import cancel_on_signal
from libreward.binding.results import Result
from libreward.binding.scorer import Scorer

Records = Iterable[Mapping[str, Any]]
Fields = Mapping[str, str] | None


class _OnRequest(TypedDict, total=False):
    rollout: dict[str, Any]


class ScoredRecord(_OnRequest):
    result: Result
    outcome: float | None


class Preparer:
    """Turns records into rollouts, with a gold file if there is one. Needs no model. Threads may share one.

    `fields` here is for the gold file. Each call takes its own, for the records or their `dataset_row`.
    """

    def __init__(
        self, gold: str | os.PathLike[str] | None = None, fields: Fields = None, gold_free: bool = False
    ) -> None:
        library = capi.library()
        options = capi.PreparerOptions(ctypes.sizeof(capi.PreparerOptions), gold_free=bool(gold_free))
        if gold is not None:
            options.gold_name, options.gold = os.fsencode(gold), capi.text(tables.read(gold))
            options.fields, options.field_count = _assignments(fields)
        self._handle = capi.Handle(library.reward_preparer_destroy)
        capi.check(library.reward_preparer_create(options, ctypes.byref(self._handle)))

    def check(self, rows: Records, *, fields: Fields = None, judge: bool = False) -> None:
        """Raises InputError if these rows of the training set show a mistake in the set-up."""
        lines = capi.text(json_lines.encode_lines(rows))
        capi.check(capi.library().reward_preparer_check_json(self._handle, lines, _options(fields, judge)))

    def prepare(
        self, records: Records, judge: bool = False, *, fields: Fields = None
    ) -> list[dict[str, Any]]:
        """Each record as a rollout, with its bare trace and its gold."""
        library = capi.library()
        lines = capi.text(json_lines.encode_lines(records))
        rollouts = capi.Handle(library.reward_json_destroy)
        how = _options(fields, judge)
        capi.check(library.reward_preparer_read_json(self._handle, lines, how, ctypes.byref(rollouts)))
        return json_lines.decode_lines(ctypes.string_at(rollouts))

    def score(
        self,
        scorer: Scorer,
        records: Records,
        *,
        fields: Fields = None,
        judge: bool = False,
        steps: bool = False,
        rollouts: bool = False,
        cancelled: Callable[[], bool] | None = None,
    ) -> list[ScoredRecord]:
        """Prepares and scores in one call. `rollouts` adds what `prepare` gives. `cancelled` is polled."""
        library = capi.library()
        lines = capi.text(json_lines.encode_lines(records))
        scored = capi.Handle(library.reward_json_destroy)
        how = _options(fields, judge, rollouts)
        with cancel_on_signal(cancelled) as should_cancel:
            options = capi.CallOptions(ctypes.sizeof(capi.CallOptions), should_cancel, None, steps)
            capi.check(
                library.reward_preparer_score_json(
                    self._handle, scorer._handle, lines, how, options, ctypes.byref(scored)
                )
            )
        return json_lines.decode_lines(ctypes.string_at(scored))


def read_records(name: str, data: bytes, fields: Iterable[tuple[str, str]] = ()) -> list[dict[str, Any]]:
    """For each record in a file's contents: its `line`, its `text`, and the `fields` of ours that it has."""
    library = capi.library()
    how = capi.RecordOptions(ctypes.sizeof(capi.RecordOptions), *_assignments(fields))
    lines = capi.Handle(library.reward_json_destroy)
    capi.check(library.reward_records_read_json(os.fsencode(name), capi.text(data), how, ctypes.byref(lines)))
    return json_lines.decode_lines(ctypes.string_at(lines))


def _assignments(fields: Fields | Iterable[tuple[str, str]]) -> tuple[Any, int]:
    pairs = fields.items() if isinstance(fields, Mapping) else fields or ()
    assignments = [f"{field}={source or ''}".encode() for field, source in pairs]
    return (ctypes.c_char_p * len(assignments))(*assignments), len(assignments)


def _options(fields: Fields, judge: bool, rollouts: bool = False) -> capi.RecordOptions:
    return capi.RecordOptions(ctypes.sizeof(capi.RecordOptions), *_assignments(fields), judge, rollouts)
