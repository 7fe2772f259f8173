"""`reward generate`: rollouts from Ollama or any OpenAI-compatible server."""

from __future__ import annotations

import argparse
import asyncio
import math
import os
from typing import Any
from urllib.parse import urlsplit

from libreward.commands.common import exit_status, positive
from libreward.commands.generate.problems import FIELDS, read_problems
from libreward.commands.generate.rollout_file import RolloutFile
from libreward.errors import InputError


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    return exit_status(lambda: _generate(options))


def _generate(options: argparse.Namespace) -> None:
    from libreward.commands.generate.sampling import Sampler
    from libreward.commands.generate.server import Server

    api_key = None if options.api_key_env is None else os.environ.get(options.api_key_env, "")
    if api_key == "":
        raise InputError("the variable that --api-key-env names is not set")
    problems = read_problems(options.problems, options.field)
    settings: dict[str, Any] = {
        name: value
        for name in ("temperature", "top_p", "max_tokens", "seed")
        if (value := getattr(options, name)) is not None
    }
    with RolloutFile(options.output, options.model, settings) as output:
        wanted = output.missing(problems, options.samples)
        server = Server(options.url, api_key, options.timeout, options.retries)
        asyncio.run(Sampler(server, output, wanted).run(options.concurrency))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reward generate", description="Sample rollouts from Ollama or any OpenAI-compatible server."
    )
    add = parser.add_argument
    add("problems", metavar="PROBLEMS", help="JSON, Parquet, CSV or TSV; - is standard input")
    add("--model", required=True, help="The server's name for it")
    add("-o", "--output", required=True, metavar="FILE", help="Gets the rows that it does not have yet")
    add("--url", type=_url, default="http://localhost:11434/v1", help="Default: Ollama's, %(default)s")
    add("--api-key-env", metavar="NAME", help="The variable that holds the key; without this, none is sent")
    add("-n", "--samples", type=positive, default=1, metavar="N", help="For each problem; default 1")
    add("--concurrency", type=positive, default=4, metavar="N", help="Requests at once; default 4")
    add("--retries", type=_count, default=5, metavar="N", help="For each request; default 5")
    add("--timeout", type=positive, default=3600, metavar="SECONDS", help="For each try; default 3600")
    add(
        "--max-tokens",
        type=positive,
        metavar="N",
        help="For each rollout; default: what the context has left",
    )
    add("--temperature", type=_finite, metavar="T", help="Default: the server's")
    add("--top-p", type=_finite, metavar="P", help="Default: the server's")
    add("--seed", type=_count, metavar="N", help="Sample i is drawn with seed N + i")
    add(
        "--field",
        type=_assignment,
        action="append",
        default=[],
        metavar="FIELD=SOURCE",
        help=f"Where the file keeps one of {', '.join(FIELDS)}",
    )
    return parser


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not like http://HOST:PORT/v1")
    return text


def _count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def _finite(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return float(text)


def _assignment(text: str) -> tuple[str, str]:
    field, _, source = text.partition("=")
    if field not in FIELDS or not source:
        raise argparse.ArgumentTypeError(f"{text!r} is not FIELD=SOURCE, for one of {', '.join(FIELDS)}")
    return field, source
