"""Parquet as the JSON Lines that the library reads.

python -m libreward.parquet FILE
"""

from __future__ import annotations

import sys
from collections.abc import Iterator

from libreward.binding import install, json_lines
from libreward.errors import InputError, RewardError

MAGIC = b"PAR1"


def lines(path: str) -> Iterator[bytes]:
    """One line for each row."""
    with install.needs_extra("parquet"):
        import pyarrow
        import pyarrow.parquet
    try:
        for batch in pyarrow.parquet.ParquetFile(path).iter_batches(batch_size=256):
            for row in batch.to_pylist():
                yield json_lines.encode(row) + b"\n"
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: {error}") from error


if __name__ == "__main__":
    try:
        sys.stdout.buffer.writelines(lines(sys.argv[1]))
    except RewardError as error:
        sys.exit(f"reward: {error}")
