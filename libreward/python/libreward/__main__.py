"""The `reward` command that pip installs."""

from __future__ import annotations

import importlib
import sys
from typing import NoReturn

from libreward.binding import install
from libreward.commands import native
from libreward.errors import RewardError

# Each is a module with a `main(arguments)` that returns the exit status.
PYTHON_COMMANDS = ("generate", "report", "serve")


def main() -> NoReturn:
    try:
        if sys.argv[1:] and (command := sys.argv[1]) in PYTHON_COMMANDS:
            with install.needs_extra(command):
                sys.exit(importlib.import_module(f"libreward.commands.{command}").main(sys.argv[2:]))
        native.run(sys.argv[1:])
    except (RewardError, OSError) as error:
        sys.exit(f"reward: {error}")


if __name__ == "__main__":
    main()
