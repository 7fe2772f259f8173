"""The `reward` command that pip installs."""

from __future__ import annotations

import os
import signal
import sys
from typing import NoReturn

from libreward import _install
from libreward.errors import InstallError


def main() -> NoReturn:
    """Becomes the native program, which calls back through LIBREWARD_PYTHON if the model needs fetching."""
    try:
        torch = _install.torch_library_folder()
    except InstallError as error:
        sys.exit(f"reward: {error}")
    # torch may be in another site-packages than ours, where the program's RPATH does not lead.
    search_path = os.pathsep.join(filter(None, [str(torch), os.environ.get("LD_LIBRARY_PATH")]))
    environment = os.environ | {"LD_LIBRARY_PATH": search_path, "LIBREWARD_PYTHON": sys.executable}
    # Python ignores SIGPIPE, and that would outlast the exec.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(_install.NATIVE / "reward", ["reward", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
