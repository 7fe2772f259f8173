"""`reward report`: a study, a group, or one or two rollouts as one self-contained HTML page."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from libreward.commands.common import exit_status, positive
from libreward.commands.record_file import read_records
from libreward.commands.report.results import SCORE_OPTIONS, results_of
from libreward.commands.report.selection import group_of, select
from libreward.errors import InputError


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if len(options.row) > 2:
        parser.error("a page shows one rollout or two")
    return exit_status(lambda: _report(options))


def _report(options: argparse.Namespace) -> None:
    _check_output(options.output, [options.input, *options.gold, *options.config])
    data = _page(options).encode(errors="replace")
    if options.output == "-":
        sys.stdout.buffer.write(data)
    else:
        _replace(Path(options.output), data)


def _page(options: argparse.Namespace) -> str:
    from libreward.commands.report.pages import group_page, rollout_page, study_page

    sources = [
        ("group", field.removeprefix("group=")) for field in options.field if field.startswith("group=")
    ]
    records, chosen = select(read_records(options.input, sources), options.row, options.group, options.input)
    if records[0].fields.get("format") == "libreward-study":
        if len(records) > 1:
            raise InputError(f"{records[1].place}: a page shows one study; choose it with --row N")
        return study_page(records[0])
    forwarded = [f"--{name}={value}" for name in SCORE_OPTIONS for value in getattr(options, name)]
    results = results_of(records, forwarded)
    groups = set(map(group_of, results))
    is_one_group = len(groups) == 1 and None not in groups
    if not chosen or (is_one_group and len(results) > len(records)):
        return group_page(results)
    if len(results) > len(records):
        raise InputError(
            f"{records[0].place}: a row has a list of responses; draw from reward score --details --steps"
        )
    return rollout_page([results[index] for index in chosen], results if is_one_group else [])


def _replace(path: Path, data: bytes) -> None:
    """An earlier page stays whole until the new one is."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(f"{path}: cannot write: {error.strerror}") from error


def _check_output(output: str, inputs: Iterable[str]) -> None:
    for path in inputs:
        source = "/dev/stdin" if path == "-" else path
        # A config may be a name, such as `fast`.
        if os.path.isfile(output) and os.path.exists(source) and os.path.samefile(output, source):
            raise InputError(f"the output would overwrite the input {source}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reward report", description="Draw a study, a group, or one or two rollouts as one HTML page."
    )
    add = parser.add_argument
    add("input", metavar="FILE", help="A study, rollouts, or their results; - is standard input")
    add("-o", "--output", required=True, metavar="FILE", help="The page; - is standard output")
    choose = parser.add_mutually_exclusive_group().add_argument
    choose(
        "--row", type=positive, action="append", default=[], metavar="N", help="From 1; twice to compare two"
    )
    choose("--group", metavar="NAME", help="All rollouts whose `group` is NAME")
    for name, metavar in SCORE_OPTIONS.items():
        add(f"--{name}", action="append", default=[], metavar=metavar, help="As for reward score")
    return parser
