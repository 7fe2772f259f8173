"""gzip, CSV and TSV, and the refusal of other formats."""

import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from libreward.binding.preparer import Preparer
from libreward.commands.record_file import read_records
from support import BUILD

import libreward

ROWS = [
    {
        "id": "007",
        "problem": 'Is "π", or 3; larger?\n\tSay why.',
        "solutions": "It is π, by far.",
        "answer": "033",
    },
    {"id": "8", "problem": "What is 1.50?", "solutions": None, "answer": "1.50"},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([ROWS[0].keys(), *(row.values() for row in ROWS)])
    return text.getvalue()


def read(data, name="rows"):
    Path(name).write_bytes(data)
    return [record.fields for record in read_records(name)]


FORMS = {
    "gzip": gzip.compress(LINES),
    "joined gzip": gzip.compress(LINES[:20]) + gzip.compress(LINES[20:]),
    "csv": table().encode(),
    "excel csv": (table(delimiter=";") + ";;;\r\n  \r\n").encode("utf-8-sig"),
    "excel text": table(delimiter="\t").encode("utf-16"),
    "quoted": table(quoting=csv.QUOTE_ALL, lineterminator="\n").encode().rstrip(),
    "gzip tsv": gzip.compress(table(delimiter="\t").encode()),
    "gzip parquet": gzip.compress(pandas.DataFrame(ROWS).to_parquet()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows_whatever_its_name(form):
    assert read(FORMS[form]) == ROWS


def test_lists_and_objects_come_back_from_pandas():
    rows = [{"solutions": ["It's so.", "Or so."], "prompt": [{"role": "user", "content": "Why?"}] * 2}]
    frame = pandas.DataFrame(rows)
    for saved in (frame, pandas.read_parquet(io.BytesIO(frame.to_parquet()))):
        assert read(saved.to_csv(index=False).encode()) == rows
    assert read(b"answer,problem\n[1],['a']\n{2},Why?\n")[0] == {"answer": "[1]", "problem": "['a']"}


def test_a_spreadsheets_spellings_of_names_and_numbers():
    Path("gold").write_text("ID,PROBLEM,SOLUTION,Answer\n7.0,Caf\u00e9?,It is open today., 6\n")
    with pytest.raises(libreward.InputError, match="'solutions': 'SOLUTION'"):
        Preparer("gold")
    records = [{"trace": "", "id": 7}, {"Trace": "", "prompt": "Cafe\u0301?"}]
    for rollout in Preparer("gold", {"solutions": "SOLUTION"}).prepare(records):
        assert (rollout["solutions"], rollout["answer"]) == (["It is open today."], "6")


def test_tsv_need_not_quote():
    assert read(b'problem\tanswer\n"Six" is what?\t6\n"Up\t7\n') == [
        {"problem": '"Six" is what?', "answer": "6"},
        {"problem": '"Up', "answer": "7"},
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(LINES)[:-5], "rows: the gzip data is cut off"),
        (gzip.compress(LINES)[:-8] + bytes(8), "rows: the gzip data is damaged"),
        (FORMS["gzip tsv"][:-5], "rows: cannot read it as CSV .* gzip data is cut off"),
        (b'id,problem\n1,"Cut\n2,Why?\n', "as CSV or TSV .* quoted cell is not closed"),
        (b"id,problem\n1,Why, then?\n", "Expected 2 columns, got 3"),
        (b"id,id\n1,2\n", "two columns are named id"),
        ("id,problem\n1,é\n".encode("cp1252"), "line 2 is not in UTF-8"),
        (bz2.compress(LINES), "bzip2"),
        (lzma.compress(LINES), "xz"),
        (b"\x28\xb5\x2f\xfd\0", "Zstandard"),
        (b"PK\x03\x04\0", "Excel workbook"),
        (LINES.decode().encode("utf-16"), "UTF-16"),
        (LINES.decode().encode("utf-16-le"), "UTF-16"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"<!DOCTYPE html>", "HTML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_format(data, cause):
    with pytest.raises(libreward.InputError, match=cause):
        read(data)


def test_the_command_reads_tables_by_their_rows_and_gzip_from_a_pipe():
    def check(*arguments, program=(sys.executable, "-m", "libreward"), **options):
        run = subprocess.run([*program, "check", *arguments], capture_output=True, **options)
        return (run.stdout + run.stderr).decode()

    Path("gold=1.csv").write_bytes(FORMS["csv"])
    Path("rows.tsv").write_text("id\n8\n9\n")
    assert "rows.tsv:3: no record in the gold file" in check("rows.tsv", "--gold=gold=1.csv")
    assert "would overwrite" in check("rows.tsv", "-o", "rows.tsv")
    assert check("-", input=FORMS["gzip"]).startswith("2 of 2 rows are ready")
    assert "CSV needs the `reward` command that pip" in check("gold=1.csv", program=[BUILD / "reward"])
