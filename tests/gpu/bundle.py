"""Packs what a GPU machine without a network lacks: C++ dependencies, models, rollouts and wheels."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import support

from gpu import BUNDLE, MODELS, copy_weights

# Whole, but for their manuals and static libraries. Boost is too large for that.
PACKAGES = (
    "libgudhi-dev libhwy* libutf8proc* libcli11-dev nlohmann-json3-dev libyaml-cpp* libsqlite3-* "
    "libxxhash-dev libeigen3-dev libre2-* zlib1g-dev libgtest-dev libgmock-dev pkgconf-bin libpkgconf*"
)
ROLLOUTS = 32


def lines_of(*command: str) -> list[str]:
    return subprocess.check_output(command, text=True).splitlines()


def files_of(patterns: str) -> list[str]:
    known = lines_of("dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n", *patterns.split())
    return lines_of("dpkg", "-L", *(line.split()[1] for line in known if line.startswith("installed")))


def system_files() -> list[Path]:
    included = [line.strip() for line in lines_of("ninja", "-C", str(support.BUILD), "-t", "deps")]
    # Boost picks among these by the compiler, which may be another there.
    by_compiler = re.compile("/boost/(config|predef|preprocessor|mpl|type_traits|asio)/|/cmake/")
    names = {
        *files_of(PACKAGES),
        *filter(by_compiler.search, files_of("libboost*-dev")),
        *(name for name in included if name.startswith("/usr/include/boost/")),
    }
    return sorted(Path(name) for name in names if Path(name).is_file() and not re.search("/(doc|man)/", name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="3.12", help="the GPU machine's version (default: %(default)s)")
    python = parser.parse_args().python
    shutil.rmtree(BUNDLE, ignore_errors=True)
    ignore = shutil.ignore_patterns("*.safetensors")
    for name, model in MODELS.items():
        shutil.copytree(support.model_folder(model), BUNDLE / name, ignore=ignore)
    # The default model's weights would make the bundle five times as large.
    copy_weights(support.model_folder(support.SMALL_MODEL), BUNDLE / "small_model", "float16")
    with tarfile.open(BUNDLE / "system.tar.xz", "w:xz", preset=2, dereference=True) as archive:
        for path in system_files():
            archive.add(path)

    rollouts = [row for row in support.rollouts("aime25_long") if row["solutions"]]
    sample = rollouts[:: len(rollouts) // ROLLOUTS][:ROLLOUTS]
    gold = {row["id"]: {key: row[key] for key in ("id", "problem", "answer", "solutions")} for row in sample}
    for name, rows in ("rollouts", sample), ("gold", gold.values()):
        (BUNDLE / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    subprocess.check_call([*download, "--python-version", python, "-d", BUNDLE / "wheels", "ripser"])
    print(f"{BUNDLE}: {sum(path.stat().st_size for path in BUNDLE.rglob('*')) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
