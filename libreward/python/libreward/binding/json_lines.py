"""Python values as the JSON that the library reads. What the fields mean is the library's business."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from libreward.errors import InputError


def encode(value: Mapping[str, object]) -> bytes:
    try:
        text = json.dumps(value, ensure_ascii=False, skipkeys=True, default=_plain)
    except RecursionError:
        raise InputError("a rollout is nested too deeply") from None
    try:
        return text.encode()
    except UnicodeEncodeError:
        # One code point for one, so that spans still index the caller's string.
        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


def encode_lines(rollouts: Iterable[object]) -> bytes:
    lines = []
    for rollout in rollouts:
        if not isinstance(rollout, Mapping):
            raise InputError(f"rollouts must be a list of dicts, but found a {type(rollout).__name__} in it")
        lines.append(encode(rollout))
    return b"\n".join(lines)


def decode_lines(lines: bytes) -> list[Any]:
    return [json.loads(line) for line in lines.splitlines()]


def decode_object(data: bytes | bytearray) -> dict[str, Any]:
    """From a user, and as leniently as the library reads."""
    try:
        value = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"malformed JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError("expected a JSON object")
    return value


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # NumPy and torch.
        return value.tolist()
    if isinstance(value, Decimal):  # Parquet's.
        return str(value)
    # Harmless in a field that the library ignores, and named in the error for one that it reads.
    return {"Python type": type(value).__name__}
