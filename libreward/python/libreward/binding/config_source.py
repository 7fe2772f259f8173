"""Where a config comes from, in a form that another process can use."""

from __future__ import annotations

import os


def path_or_name(config: str | os.PathLike[str]) -> str:
    """A file's absolute path. Anything else stays as it is, since it may name a built-in config."""
    return os.path.abspath(config) if os.path.isfile(config) else os.fspath(config)
