"""Further builds of the tree, with Clang's sanitizers."""

import subprocess
import sys
from pathlib import Path

from support import BUILD, ROOT

COMPILER = "clang++-22"
PACKAGES = "clang-22 libclang-rt-22-dev llvm-22"
SANITIZERS = {"address": "address,undefined", "thread": "thread", "fuzz": "address,undefined,fuzzer-no-link"}


def sanitized_program(kind: str, target: str) -> Path:
    """Installs and builds whatever is missing."""
    subprocess.run(["make", "system-packages", f"SYSTEM_PACKAGES={PACKAGES}"], cwd=ROOT, check=True)
    flags = f"-O1 -g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all -fsanitize={SANITIZERS[kind]}"
    settings = {
        "CMAKE_BUILD_TYPE": "None",
        "CMAKE_CXX_COMPILER": COMPILER,
        "CMAKE_CXX_FLAGS": flags,
        "LIBREWARD_FUZZ": kind == "fuzz",
        "LIBREWARD_TESTS": True,
        "Python_EXECUTABLE": sys.executable,
    }
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    subprocess.run(["cmake", "-S", ROOT, "-B", BUILD / kind, "-G", "Ninja", *definitions], check=True)
    subprocess.run(["cmake", "--build", BUILD / kind, "--target", target], check=True)
    return BUILD / kind / target
