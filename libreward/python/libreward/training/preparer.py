"""The preparer of the C ABI, for Python."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from libreward import parquet
from libreward.binding import capi, json_lines
from libreward.errors import InputError
from libreward.training.scored import Request
from libreward.training.settings import PathName, Settings


class Preparer:
    def __init__(self, settings: Settings) -> None:
        library = capi.library()
        options = capi.PreparerOptions(
            ctypes.sizeof(capi.PreparerOptions), gold_free=bool(settings.gold_free)
        )
        if settings.gold is not None:
            fields = [f"{field}={source}".encode() for field, source in settings.fields.items()]
            options.gold_name, options.gold = os.fsencode(settings.gold), capi.text(_read(settings.gold))
            options.fields, options.field_count = (ctypes.c_char_p * len(fields))(*fields), len(fields)
        self._handle = capi.Handle(library.reward_preparer_destroy)
        capi.check(library.reward_preparer_create(options, ctypes.byref(self._handle)))

    def prepare(self, requests: Sequence[Request], judge: bool) -> list[dict[str, Any]]:
        library = capi.library()
        lines = capi.text(json_lines.encode_lines(requests))
        rollouts = capi.Handle(library.reward_json_destroy)
        capi.check(library.reward_preparer_prepare_json(self._handle, lines, judge, ctypes.byref(rollouts)))
        return json_lines.decode_lines(ctypes.string_at(rollouts))


def _read(path: PathName) -> bytes:
    try:
        contents = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
    return b"".join(parquet.lines(str(path))) if contents.startswith(parquet.MAGIC) else contents
