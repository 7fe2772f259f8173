"""scikit-build-core, made to build against the torch of the environment that pip installs into."""

from __future__ import annotations

import subprocess
import sys

from scikit_build_core import build as scikit_build

Settings = dict[str, str | list[str]]

_TORCH_ROOT = "cmake.define.TORCH_ROOT"
_PRINT_TORCH_FOLDER = """
import importlib.util, os
spec = importlib.util.find_spec("torch")
print(os.path.dirname(spec.origin) if spec and spec.origin else "")
"""


def _installed_torch() -> str:
    """Its folder, or "". pip hides packages from a build through environment variables, which -E ignores."""
    return subprocess.check_output([sys.executable, "-E", "-c", _PRINT_TORCH_FOLDER], text=True).strip()


def get_requires_for_build_wheel(config_settings: Settings | None = None) -> list[str]:
    torch = [] if _TORCH_ROOT in (config_settings or {}) or _installed_torch() else ["torch"]
    return scikit_build.get_requires_for_build_wheel(config_settings) + torch


def build_wheel(
    wheel_directory: str, config_settings: Settings | None = None, metadata_directory: str | None = None
) -> str:
    torch = _installed_torch()
    defaults: Settings = {_TORCH_ROOT: torch} if torch else {}
    return scikit_build.build_wheel(wheel_directory, defaults | (config_settings or {}), metadata_directory)


def __getattr__(hook: str) -> object:
    """The other hooks need no change."""
    return getattr(scikit_build, hook)
