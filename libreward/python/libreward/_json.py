"""Python values as the JSON that the library reads. What the fields mean is the library's business."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping


def encode(value: Mapping[str, object]) -> bytes:
    text = json.dumps(value, ensure_ascii=False, skipkeys=True, default=_plain)
    try:
        return text.encode()
    except UnicodeEncodeError:
        # One code point for one, so that spans still index the caller's string.
        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # NumPy and torch.
        return value.tolist()
    # Harmless in a field that the library ignores, and named in the error for one that it reads.
    return {"Python type": type(value).__name__}
