"""Parquet, CSV and TSV as the JSON Lines that the library reads. A row's number becomes its line."""

from __future__ import annotations

import ast
import codecs
import gzip
import json
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from libreward.binding import install, json_lines
from libreward.errors import InputError

PathName = str | os.PathLike[str]

_PARQUET, _GZIP = b"PAR1", b"\x1f\x8b"
_HEAD_BYTES = 4096
# Names of columns with a separator between them. pandas leaves the first one empty.
_HEADER = re.compile(r"""(?:[\w"][^\x00-\x1f,;{}<>]{0,80})?(?:[,;\t][^\x00-\x1f,;{}<>]{0,80})+""")
# A quoted text or the end of a dict, and the white space after it if another element follows.
_ELEMENT = re.compile(r"""('[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|})(\s+(?=['"{]))?""")


def read(path: PathName) -> bytes:
    """The contents of any file of records, for the library."""
    try:
        return b"".join(lines(path)) if is_table(path) else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror}") from error


def is_table(path: PathName) -> bool:
    """False for whatever the library should read, or refuse, by itself."""
    try:
        head = _contents(path, _HEAD_BYTES) if os.path.isfile(path) else b""
    except (OSError, InputError):
        return False
    text = head.decode(_encoding(head), errors="replace").lstrip()
    if head.startswith(_PARQUET):
        return True
    if not text or text[0] in "{[<" or "\0" in text.splitlines()[0]:
        return False
    is_named_so = os.fspath(path).lower().removesuffix(".gz").endswith((".csv", ".tsv"))
    return is_named_so or _HEADER.fullmatch(text.splitlines()[0]) is not None


def lines(path: PathName) -> Iterator[bytes]:
    with install.needs_extra("parquet"):
        import pyarrow
        import pyarrow.csv
        import pyarrow.parquet
    is_parquet = _contents(path, len(_PARQUET)) == _PARQUET
    try:
        if is_parquet:
            source = pyarrow.BufferReader(_contents(path)) if _is_gzip(path) else os.fspath(path)
            for batch in pyarrow.parquet.ParquetFile(source).iter_batches(batch_size=256):
                yield from (json_lines.encode(row) + b"\n" for row in batch.to_pylist())
        else:
            yield b"\n"  # For the header, so that rows count as in a spreadsheet.
            for row in _csv_rows(_contents(path)):
                is_empty = all(cell is None for cell in row.values())
                yield b"\n" if is_empty else json_lines.encode(row) + b"\n"
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        kind = "Parquet" if is_parquet else "CSV or TSV with the names of its columns in the first line"
        raise InputError(f"{path}: cannot read it as {kind}: {str(error)[:300]!a}") from error


def _is_gzip(path: PathName) -> bool:
    with open(path, "rb") as file:
        return file.read(len(_GZIP)) == _GZIP


def _contents(path: PathName, size: int | None = None) -> bytes:
    """With a size, only the start, which may be sound where the rest is not."""
    try:
        with gzip.open(path) if _is_gzip(path) else open(path, "rb") as file:
            return file.read() if size is None else file.read1(size)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip data is cut off or damaged: {error}") from error


def _encoding(data: bytes) -> str:
    """Excel saves "Unicode text" in UTF-16."""
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def _csv_rows(data: bytes) -> Iterator[dict[str, Any]]:
    import pyarrow.csv

    try:
        text = data.decode(_encoding(data)).lstrip("\r\n").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not in UTF-8; save the file in that encoding") from None
    header = text.partition("\n")[0]
    separator = max(",\t;", key=header.count)
    is_quoted = _quotes_are_sound(text, separator)
    if not is_quoted and separator != "\t":
        raise ValueError("a quoted cell is not closed where it should be; the file may be cut off")
    parsing = pyarrow.csv.ParseOptions(
        delimiter=separator,
        quote_char='"' if is_quoted else False,
        newlines_in_values=True,
        invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
    )
    contents = (text + "\n").encode()
    whole = pyarrow.csv.ReadOptions(use_threads=False, block_size=min(len(contents) + 1, 1 << 28))
    names = pyarrow.csv.open_csv(pyarrow.BufferReader(contents), whole, parsing).schema.names
    fields = [name.strip() for name in names]
    if repeated := [name for name in fields if name and fields.count(name) > 1]:
        raise ValueError(f"two columns are named {repeated[0]}")
    # As text, so that an answer such as 033 or 1.50 stays as it was written.
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string()))
    table = pyarrow.csv.read_csv(pyarrow.BufferReader(contents), whole, parsing, as_text)
    columns = [_values_of(column.to_pylist()) for column in table.columns]
    return (dict(zip(fields, cells, strict=True)) for cells in zip(*columns, strict=True))


def _quotes_are_sound(text: str, separator: str) -> bool:
    """pyarrow takes an unclosed quote to reach over later rows. Many TSV files do not quote at all."""
    quoted_cells = re.finditer(rf'(?:^|(?<=[{separator}\r\n]))"[^"]*(?:""[^"]*)*("?)(.?)', text, re.DOTALL)
    return all(cell[1] and cell[2] in (separator, "\r", "\n", "") for cell in quoted_cells)


def _values_of(cells: list[str]) -> list[Any]:
    """An empty cell is null. A column that pandas or datasets wrote from lists or dicts gets those back."""
    try:
        return [_structure_in(cell) if cell else None for cell in cells]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return [cell or None for cell in cells]


def _structure_in(cell: str) -> Any:
    if not re.match(r"""\[]$|\[\s*["'{]|{\s*["']""", cell):
        raise ValueError(cell)
    try:
        return json.loads(cell)
    except ValueError:
        # NumPy puts no comma between the elements of an array.
        return ast.literal_eval(_ELEMENT.sub(lambda found: found[1] + ("," if found[2] else ""), cell))
