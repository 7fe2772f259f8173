"""Other processors, under QEMU, against this one. The rollouts are model-written."""

import json
import os
import platform
import shutil
import subprocess
import sys

import pytest
from stress.tiny_model import write_tiny_config
from support import BUILD, ROOT

import libreward

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(os.uname().machine != "x86_64", reason="builds from an x86-64 machine"),
]

ROLLOUT = {
    "problem": "Halve 34.",
    "trace": "Half of 34 is 17. So it is \\boxed{17}. Déjà vu √2.",
    "solutions": ["Halve 34 to get 17."],
}
ARM = BUILD / "arm"
ARM_PACKAGES = "libhwy-dev libutf8proc-dev libyaml-cpp-dev libsqlite3-dev libgmock-dev libstdc++6 zlib1g-dev"
ARM_TESTS = ["test_text", "test_topology", "test_alignment", "test_encoder", "test_reward", "test_stats"]
# An Arm wheel without CUDA, so a small one.
ARM_TORCH = "torch==2.10.0"


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def unpack_arm_dependencies():
    for folder in "lists/partial", "archives/partial":
        (ARM / folder).mkdir(parents=True, exist_ok=True)
    (ARM / "status").touch()
    # With a state of its own, apt leaves the machine's packages alone.
    apt = ["apt-get", "-qq", "-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64", f"-oDir::Cache={ARM}"]
    apt += [f"-oDir::State={ARM}", f"-oDir::State::status={ARM}/status"]
    run(*apt, "update")
    run(*apt, "install", "--download-only", "--no-install-recommends", *ARM_PACKAGES.split())
    for package in ARM.glob("archives/*.deb"):
        # The cross-compiler has its own.
        if not package.name.startswith("libc6-dev"):
            run("dpkg", "--extract", package, ARM / "root")
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    run(*pip, "--platform", "manylinux_2_28_aarch64", "--dest", ARM, ARM_TORCH)
    shutil.unpack_archive(next(ARM.glob("torch-*.whl")), ARM, "zip")


@pytest.fixture(scope="module")
def on_arm():
    """The command that runs a program of the Arm build."""
    if platform.freedesktop_os_release()["ID"] != "debian":
        pytest.skip("takes Arm packages from the machine's own apt sources, which only Debian's have")
    run("make", "-s", "apt-qemu-user", "apt-g++-aarch64-linux-gnu", cwd=ROOT)
    if not (ARM / "torch").exists():
        unpack_arm_dependencies()
    cache = (BUILD / "CMakeCache.txt").read_text().splitlines()
    settings = [
        "CMAKE_SYSTEM_NAME=Linux",
        "CMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
        "CMAKE_CXX_COMPILER=aarch64-linux-gnu-g++",
        f"CMAKE_PREFIX_PATH={ARM}/root/usr",
        f"TORCH_ROOT={ARM}/torch",
        "LIBREWARD_TESTS=ON",
        next(line for line in cache if line.startswith("Boost_DIR:")),
    ]
    search = {
        "PKG_CONFIG_SYSROOT_DIR": f"{ARM}/root",
        "PKG_CONFIG_LIBDIR": f"{ARM}/root/usr/lib/aarch64-linux-gnu/pkgconfig",
    }
    options = [f"-D{setting}" for setting in settings]
    run("cmake", "-S", ROOT, "-B", ARM / "build", "-G", "Ninja", *options, env=os.environ | search)
    run("cmake", "--build", ARM / "build", "-j", str(os.cpu_count()), "-t", "reward_program", *ARM_TESTS)
    return lambda name: ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", ARM / "root", ARM / "build" / name]


def assert_scores_as_here(program, precision, tmp_path):
    (tmp_path / "config.yaml").write_text(f"precision: {precision}")
    command = [*program, "score", "-", "--config", tmp_path / "config.yaml"]
    emulated = json.loads(subprocess.check_output(command, input=json.dumps(ROLLOUT), text=True))
    (exact,) = libreward.Scorer({"precision": "float32"}, "cpu").score([ROLLOUT])
    tolerance = 0.01 if precision == "int8" else 1e-5
    for part in "alignment", "features":
        assert emulated[part] == pytest.approx(exact[part], abs=tolerance)
    assert emulated["terms"] == pytest.approx(exact["terms"], abs=10 * tolerance)


# Haswell has AVX2 and Nehalem does not. Emulating Haswell's float32 products would take many minutes.
@pytest.mark.parametrize(
    ("processor", "precision"), [("Haswell", "int8"), ("Nehalem", "int8"), ("Nehalem", "float32")]
)
def test_an_older_x86_processor(processor, precision, tmp_path):
    run("make", "-s", "apt-qemu-user", cwd=ROOT)
    assert_scores_as_here(["qemu-x86_64", "-cpu", processor, BUILD / "reward"], precision, tmp_path)


def test_a_processor_with_avx2_alone_gives_the_same_reward():
    run("make", "-s", "apt-qemu-user", cwd=ROOT)
    rollout = {"trace": "Half of 34 is 17. So it is 17.", "solutions": ["Halve 34 to get 17."]}
    command = ["qemu-x86_64", "-cpu", "Haswell", BUILD / "reward", "score", "-"]
    emulated = json.loads(subprocess.check_output(command, input=json.dumps(rollout), text=True))
    (native,) = libreward.Scorer({"precision": "int8"}, "cpu").score([rollout])
    assert emulated["alignment"]["score"] == pytest.approx(native["alignment"]["score"], abs=3e-3)
    assert emulated["reward"] == pytest.approx(native["reward"], rel=0.05)


def test_processors_that_round_differently_share_a_cache_but_no_vectors(tmp_path):
    run("make", "-s", "apt-qemu-user", cwd=ROOT)
    command = [BUILD / "reward", "score", "-", "--config", write_tiny_config(tmp_path, precision="float32")]

    def output(*command):
        return subprocess.check_output(command, input=json.dumps(ROLLOUT), text=True)

    here = output(*command)
    assert output("qemu-x86_64", "-cpu", "Nehalem", *command, "--cache", tmp_path / "cache") != here
    assert output(*command, "--cache", tmp_path / "cache") == here


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_arm(on_arm, precision, tmp_path):
    assert_scores_as_here(on_arm("reward"), precision, tmp_path)


@pytest.mark.parametrize("program", ARM_TESTS)
def test_the_unit_tests_pass_on_arm(on_arm, program):
    assert b"[  PASSED  ]" in subprocess.check_output(on_arm(program))
