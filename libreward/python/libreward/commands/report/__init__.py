"""`reward report`: a study, a rollout or a pair of rollouts as one self-contained HTML page."""

from __future__ import annotations

import argparse
import itertools
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from libreward.commands.common import exit_status, positive
from libreward.commands.record_file import Record, read_records
from libreward.commands.report.results import SCORE_OPTIONS, results_of
from libreward.errors import InputError


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if len(options.row) > 2:
        parser.error("a page shows one rollout or two")
    return exit_status(lambda: _report(options))


def _report(options: argparse.Namespace) -> None:
    from libreward.commands.report.pages import rollout_page, study_page

    _check_output(options.output, [options.input, *options.gold, *options.config])
    records = _choose(read_records(options.input), options.row, options.input)
    is_study = records[0].fields.get("format") == "libreward-study"
    if is_study and len(records) > 1:
        raise InputError(f"{records[1].place}: a page shows one study; choose it with --row N")
    forwarded = [f"--{name}={value}" for name in SCORE_OPTIONS for value in getattr(options, name)]
    page = study_page(records[0]) if is_study else rollout_page(results_of(records, forwarded))
    data = page.encode(errors="replace")
    if options.output == "-":
        sys.stdout.buffer.write(data)
    else:
        Path(options.output).write_bytes(data)


def _check_output(output: str, inputs: Iterable[str]) -> None:
    for path in inputs:
        source = "/dev/stdin" if path == "-" else path
        if os.path.isfile(output) and os.path.samefile(output, source):
            raise InputError(f"the output would overwrite the input {source}")


def _choose(records: Iterable[Record], rows: Sequence[int], name: str) -> list[Record]:
    first = list(itertools.islice(records, max(rows, default=3)))
    if len(first) < max(rows, default=1):
        raise InputError(f"{name} has no row {max(rows, default=1)}; it has {len(first)}")
    if not rows and len(first) > 2:
        raise InputError(f"{name} has more than two rollouts; choose one with --row N, or two to compare")
    return [first[row - 1] for row in rows] or first


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reward report", description="Draw a study, a rollout or two rollouts as one HTML page."
    )
    add = parser.add_argument
    add("input", metavar="FILE", help="A study, rollouts, or their results; - is standard input")
    add("-o", "--output", required=True, metavar="FILE", help="The page; - is standard output")
    add("--row", type=positive, action="append", default=[], metavar="N", help="From 1; twice to compare two")
    for name, metavar in SCORE_OPTIONS.items():
        add(f"--{name}", action="append", default=[], metavar=metavar, help="As for reward score")
    return parser
