"""The `reward` command that pip installs."""

from __future__ import annotations

import importlib
import os
import signal
import sys
from typing import NoReturn

from libreward.binding import install
from libreward.errors import RewardError

# Each is a module with a `main(arguments)` that returns the exit status.
PYTHON_COMMANDS = ("generate", "report", "serve")


def main() -> NoReturn:
    """Becomes the native program, which calls back through LIBREWARD_PYTHON for a model or Parquet."""
    try:
        if sys.argv[1:] and (command := sys.argv[1]) in PYTHON_COMMANDS:
            with install.needs_extra(command):
                sys.exit(importlib.import_module(f"libreward.commands.{command}").main(sys.argv[2:]))
        torch = install.torch_library_folder()
    except (RewardError, OSError) as error:
        sys.exit(f"reward: {error}")
    # torch may be in another site-packages than ours, where the program's RPATH does not lead.
    search_path = os.pathsep.join(filter(None, [str(torch), os.environ.get("LD_LIBRARY_PATH")]))
    environment = os.environ | {"LD_LIBRARY_PATH": search_path, "LIBREWARD_PYTHON": sys.executable}
    # Python ignores SIGPIPE, and that would outlast the exec.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(install.NATIVE / "reward", ["reward", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
