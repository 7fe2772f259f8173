"""Where the native files and LibTorch are, and whether they suit each other. Does not import torch."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import runpy
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from libreward.errors import InstallError

NATIVE = Path(__file__).parents[1] / "native"


def native_folder() -> Path:
    if not NATIVE.is_dir():
        raise InstallError(
            "libreward's native library is not built, so only adapters with a `url` work. To score here, run "
            "`make` in a checkout, or install the whole package in place of libreward-client"
        )
    return NATIVE


def torch_library_folder() -> Path:
    """Fails unless the installed torch is the one built against: LibTorch has no stable C++ ABI."""
    built_for = (native_folder() / "torch_version.txt").read_text().strip()
    release = built_for.partition("+")[0]
    install_torch = _pip_install(f"torch=={release}")

    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        raise InstallError(f"libreward needs torch {built_for}. Run: {install_torch}")
    torch = Path(spec.origin).parent
    installed = runpy.run_path(str(torch / "version.py"))["__version__"]
    if installed != built_for:
        go_back = "" if installed.partition("+")[0] == release else f"\nOr change torch back: {install_torch}"
        raise InstallError(
            f"libreward was built for torch {built_for}, but torch {installed} is installed.\n"
            f"{rebuild_advice()}{go_back}"
        )
    return torch / "lib"


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of packages that only that extra of ours installs."""
    try:
        yield
    except ModuleNotFoundError as missing:
        # pip takes the installed libreward as it is, and adds what the extra lacks.
        command = _pip_install(f"libreward[{extra}]")
        raise InstallError(f"{missing.name} is not installed. Run: {command}") from missing


def rebuild_advice() -> str:
    return f"To rebuild libreward for this torch: {_rebuild_command()}"


def _pip_install(*arguments: str) -> str:
    return shlex.join([sys.executable, "-m", "pip", "install", *arguments])


def _rebuild_command() -> str:
    from importlib.metadata import distribution  # Slow to import, and needed only here.

    origin = json.loads(distribution("libreward").read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):
        return shlex.join(["make", "-C", str(Path(__file__).parents[4])])
    if "vcs_info" in origin:
        source = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    else:
        source = origin["url"] if "dir_info" in origin else "PATH_TO_THE_LIBREWARD_SOURCE"
    return _pip_install("--force-reinstall", "--no-deps", "--no-cache-dir", source)
