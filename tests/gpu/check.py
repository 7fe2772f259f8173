"""Builds from the bundle against this Python's torch, tests the GPU path, and times it beside its peers."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import support

from gpu import BUNDLE, MODELS, copy_weights

WORK = support.ROOT / "build" / "gpu-check"
SYSTEM = WORK / "system"
ARCHITECTURE = sysconfig.get_config_var("MULTIARCH")


def run(*command: object) -> int:
    return subprocess.call(list(map(str, command)), cwd=support.ROOT)


def unpack() -> None:
    if not SYSTEM.exists():
        shutil.unpack_archive(BUNDLE / "system.tar.xz", SYSTEM)
        for wheel in (BUNDLE / "wheels").iterdir():
            shutil.unpack_archive(wheel, WORK / "python", "zip")
    # A copy, so that the checkout's own package keeps following its own build.
    package = WORK / "python" / "libreward"
    shutil.rmtree(package, ignore_errors=True)
    source = support.ROOT / "libreward" / "python" / "libreward"
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("native"))
    (package / "native").symlink_to(WORK / "build")


def build() -> None:
    settings = {
        "LIBREWARD_TESTS": "ON",
        "Python_EXECUTABLE": sys.executable,
        "CMAKE_PREFIX_PATH": SYSTEM / "usr",
        "PKG_CONFIG_EXECUTABLE": SYSTEM / "usr/bin/pkgconf",
    }
    targets = ["reward", "reward_program", "example_score", "bench_driver", "probe_encoder", "probe_text"]
    options = (f"-D{name}={value}" for name, value in settings.items())
    if run("cmake", "-S", ".", "-B", WORK / "build", "--log-level=WARNING", *options) or run(
        "cmake", "--build", WORK / "build", "-j", os.cpu_count(), "-t", *targets
    ):
        sys.exit("The build failed.")


def model_folder(name: str) -> Path:
    try:
        return support.model_folder(MODELS[name])
    except FileNotFoundError:
        shutil.rmtree(WORK / name, ignore_errors=True)
    if (BUNDLE / name / "model.safetensors").exists():
        # sentence-transformers, the reference, computes in the type that it finds.
        copy_weights(BUNDLE / name, shutil.copytree(BUNDLE / name, WORK / name), "float32")
    else:
        from support.generated_model import write_model

        print(f"The weights of {MODELS[name]} are absent: using seeded random ones in the real architecture.")
        write_model(WORK / name, like=BUNDLE / name)
    return WORK / name


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `python -m bench`.")
    parser.add_argument("--device", default="cuda", help="cpu rehearses the check")
    arguments, bench_options = parser.parse_known_args()
    if not BUNDLE.is_dir():
        sys.exit(f"{BUNDLE} is missing: run `make gpu-bundle` on a machine with a network, and copy it here.")
    unpack()
    libraries = [SYSTEM / "usr/lib" / ARCHITECTURE, os.environ.get("LD_LIBRARY_PATH")]
    os.environ.update(
        LD_LIBRARY_PATH=os.pathsep.join(map(str, filter(None, libraries))),
        PKG_CONFIG_SYSROOT_DIR=str(SYSTEM),
        PYTHONPATH=f"{WORK / 'python'}{os.pathsep}{support.ROOT / 'tests'}",
        PYTHONUNBUFFERED="1",
        MAKEFLAGS="--silent",
        HF_HUB_DISABLE_PROGRESS_BARS="1",
        LIBREWARD_BUILD=str(WORK / "build"),
        LIBREWARD_TEST_DEVICE=arguments.device,
        LIBREWARD_TEST_MODEL=str(model_folder("model")),
        LIBREWARD_TEST_SMALL_MODEL=str(model_folder("small_model")),
    )
    build()
    data = ["--rollouts", BUNDLE / "rollouts.jsonl", "--gold", BUNDLE / "gold.jsonl"]
    tested = run(sys.executable, "-m", "pytest", "-q", "--tb=short", "-s", "tests/gpu")
    timed = run(sys.executable, "-m", "bench", "--device", arguments.device, *data, *bench_options)
    return tested or timed


if __name__ == "__main__":
    sys.exit(main())
