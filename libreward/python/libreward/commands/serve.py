"""`reward serve`: one model for all of a run's reward workers."""

from __future__ import annotations

import argparse
import contextlib
import ipaddress
import json
import os
import resource
import signal
import socket
import sys
from typing import Any, NoReturn

from libreward.commands.common import positive
from libreward.errors import ConfigError
from libreward.training import Settings, tokens

SHUTDOWN_SECONDS = 60


def _assignment(text: str) -> tuple[str, str]:
    field, equals, source = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return field, source


def _keyword(text: str) -> tuple[str, Any]:
    name, value = _assignment(text)
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "reward serve", description="Answer trainers' requests for rewards over HTTP."
    )
    option = parser.add_argument
    option(
        "--gold",
        metavar="FILE",
        help="supplies problem, solutions and answer, by id or by the problem's text",
    )
    option(
        "--gold-free",
        action="store_true",
        help="go without a gold file, or without a warning where it has no row",
    )
    option(
        "--field",
        type=_assignment,
        action="append",
        default=[],
        metavar="FIELD=SOURCE",
        help="where the gold keeps a field",
    )
    option(
        "--verifier",
        metavar="MODULE:FUNCTION",
        help="or math-verify; judges (trace, answer) in place of the built-in judge",
    )
    option(
        "--verifier-kwarg",
        type=_keyword,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a keyword for the verifier; the value is JSON or text",
    )
    option("--verifier-timeout", type=float, metavar="SECONDS", help="then the answer counts as wrong; 30")
    option("--weight", type=float, help="of the process reward beside the outcome; 0 only watches")
    option("--config", metavar="FILE", help="A YAML file, or default, fast or paper")
    option("--device", default=Settings.device, help="auto (the default), cpu, cuda or cuda:N")
    option("--samples", metavar="DIR", help="saves some rollouts here, for replay")
    option("--sample-rate", type=float, default=Settings.sample_rate, help="share of problems; %(default)s")
    option(
        "--host",
        default="127.0.0.1",
        help=f"%(default)s; beyond loopback, set {tokens.VARIABLE} or --no-token",
    )
    option("--port", type=int, default=8000, help="%(default)s; 0 takes a free one")
    option("--no-token", action="store_true", help="let anyone who can reach --host use the server")
    for limit, consequence in (
        ("--max-body-mb", "larger bodies get 413"),
        ("--max-rollouts", "a request with more gets 413"),
        ("--max-queue", "further requests get 503"),
        ("--max-upload-seconds", "slower bodies get 408"),
    ):
        option(limit, type=positive, default=argparse.SUPPRESS, metavar="N", help=consequence)
    options = parser.parse_args(arguments)
    if options.gold is None and not options.gold_free:
        parser.error("give --gold FILE or --gold-free")
    return options


def _listen(host: str, port: int, may_be_public: bool) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        if not may_be_public and not ipaddress.ip_address(address[0]).is_loopback:
            raise ConfigError(
                f"anyone who can reach {host} could use the server: set {tokens.VARIABLE}, or pass --no-token"
            )
        return socket.create_server((str(address[0]), port), family=family, backlog=socket.SOMAXCONN)
    except (OSError, OverflowError) as error:
        raise ConfigError(f"cannot listen on {host}, port {port}: {error}") from error


def main(arguments: list[str]) -> NoReturn:
    options = _parse(arguments)
    names = ("gold", "gold_free", "verifier", "weight", "config", "device", "samples", "sample_rate")
    settings = Settings(
        fields=dict(options.field),
        verifier_kwargs=dict(options.verifier_kwarg),
        verifier_timeout=options.verifier_timeout,
        **{name: getattr(options, name) for name in names},
    )
    token = tokens.from_environment()
    # Before anything slow: OpenRLHF gives up after five seconds of refusals, but waits minutes for an answer.
    listener = _listen(options.host, options.port, may_be_public=token is not None or options.no_token)
    host, port = listener.getsockname()[:2]
    print(f"listening on http://{f'[{host}]' if ':' in host else host}:{port}", file=sys.stderr, flush=True)

    import uvicorn

    from libreward.server import Limits, create_app

    # Each connection is a file, and the usual soft limit is 1,024.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    if options.verifier:
        sys.path.append(os.getcwd())
    limits = Limits(**{name: value for name, value in vars(options).items() if name.startswith("max_")})
    config = uvicorn.Config(
        create_app(settings, limits, token),
        backlog=socket.SOMAXCONN,
        log_level="warning",
        access_log=False,  # Paths may hold the token.
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    print("ready", file=sys.stderr, flush=True)
    # Once it has answered what it holds, uvicorn raises the signal that stopped it again.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    # An ordinary exit would wait for any thread that a verifier has left hanging.
    sys.stdout.flush()
    os._exit(0)
