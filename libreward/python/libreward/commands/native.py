"""Starts the native program, after doing for it what needs Python: reading tables and fetching a model."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from typing import NoReturn

from libreward import tables
from libreward.binding import install
from libreward.binding.scorer import fetch_missing_model
from libreward.errors import ConfigError

_NEED_A_MODEL = ("score", "calibrate", "evaluate", "study")
_NEED_NO_MODEL = ("check", "references")
# Their values may be the names of files, and are no inputs.
_NOT_INPUTS = ("-o", "--output", "--config", "--cache")


def run(arguments: Sequence[str]) -> NoReturn:
    program, environment = install.native_folder() / "reward", dict(os.environ)
    command, options = list(arguments[:1]), list(_with_their_options(arguments[1:]))
    wants_help = not {"-h", "--help"}.isdisjoint(arguments)
    if options and not wants_help and command[0] in _NEED_A_MODEL + _NEED_NO_MODEL:
        inputs = {value for option, value in options if option not in _NOT_INPUTS}
        command += [f"--converted={_as_json(path)}={path}" for path in inputs if tables.is_table(path)]
        if command[0] in _NEED_A_MODEL:
            # torch may be in another site-packages than ours, where the run path does not lead.
            folders = [str(install.torch_library_folder()), environment.get("LD_LIBRARY_PATH")]
            environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
            _fetch_model(dict(options).get("--config"))
    # Python ignores SIGPIPE, and that would outlast the exec.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.stderr.flush()
    os.execve(program, ["reward", *command, *arguments[1:]], environment)


def _with_their_options(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each value, beside the word before it."""
    for before, argument in zip(["", *arguments], arguments, strict=False):
        option, equals, value = argument.partition("=")
        yield (option, value) if equals and option.startswith("--") else (before, argument)


def _as_json(path: str) -> str:
    """The path of a file without a name, which goes with the process however that ends."""
    with tempfile.TemporaryFile() as file:
        file.writelines(tables.lines(path))
        descriptor = os.dup(file.fileno())
    os.set_inheritable(descriptor, True)
    return f"/proc/self/fd/{descriptor}"


def _fetch_model(config: str | None) -> None:
    if config is not None and os.path.exists(config) and not os.path.isfile(config):
        return  # A pipe can be read only once.
    with contextlib.suppress(ConfigError):  # The program will say so.
        fetch_missing_model(config)
