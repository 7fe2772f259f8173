"""Files of records as the JSON that the library reads."""

from __future__ import annotations

import os
from pathlib import Path

from libreward import parquet
from libreward.errors import InputError


def read(path: str | os.PathLike[str]) -> bytes:
    try:
        contents = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error
    return b"".join(parquet.lines(str(path))) if contents.startswith(parquet.MAGIC) else contents
