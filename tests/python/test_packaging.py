"""Installed copies, used from outside the checkout."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from support import BUILD, ROOT
from support.serving import APPLES, EXAMPLES, GOLD_FILE, RIGHT, running_server

import libreward


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def check_c_example(program, prefix):
    libraries = run("ldd", program)
    assert re.search(rf"libreward\.so\.1 => {re.escape(str(prefix))}", libraries)
    assert "libpython" not in libraries
    assert "libtorch_python" not in libraries
    printed = run(program, "", "cpu")
    good, bad = map(float, re.findall(r"^reward (\S+)", printed, re.M))
    assert printed.startswith("device cpu")
    assert good > bad


def test_c_program_builds_with_find_package(prefix):
    run("cmake", "-S", EXAMPLES, "-B", ".", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", ".")
    check_c_example("./example_score", prefix)


def test_c_program_builds_with_pkg_config(prefix):
    [description] = prefix.rglob("libreward.pc")
    environment = os.environ | {"PKG_CONFIG_PATH": str(description.parent)}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "libreward", env=environment))
    run("cc", "-std=c99", EXAMPLES / "score.c", *flags, f"-Wl,-rpath,{description.parents[1]}", "-o", "score")
    check_c_example("./score", prefix)


def test_installed_program_runs(prefix):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", run(prefix / "bin/reward", "--version"))
    assert "process_reward" in run(prefix / "bin/reward", "score", "-", input='{"trace": "Six."}')


def test_library_needs_no_newer_cxx_runtime_than_gcc_12_has():
    """A process keeps the first libstdc++ that it loads, and conda's may be older than the system's."""
    if int(run("c++", "-dumpversion").split(".")[0]) > 12:
        pytest.skip("a newer compiler needs its own runtime")
    needed = re.findall(r"GLIBCXX_3\.4\.(\d+)", run("readelf", "--version-info", BUILD / "libreward.so"))
    assert max(map(int, needed)) <= 30


@pytest.fixture
def environment(tmp_path):
    """The bin folder of a new environment with this one's packages, torch among them, but not libreward."""
    run(sys.executable, "-m", "venv", "env")
    [site_packages] = tmp_path.glob("env/lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "libreward" not in entry.name and not (site_packages / entry.name).exists():
            (site_packages / entry.name).symlink_to(entry)
    return tmp_path / "env/bin"


def check_pip_install(environment, source):
    assert re.search(
        r"^Successfully installed libreward-\S+$", run(environment / "pip", "install", source), re.M
    )
    rollouts = EXAMPLES / "rollouts.jsonl"
    results = [json.loads(line) for line in run(environment / "reward", "score", rollouts).splitlines()]
    assert max(results, key=lambda result: result["reward"])["id"] == "good"

    script = "import json, sys, libreward\n"
    script += "print(json.dumps(libreward.Scorer().score(map(json.loads, open(sys.argv[1])))))"
    assert json.loads(run(environment / "python", "-c", script, rollouts)) == results

    [native] = environment.parent.glob("lib/*/site-packages/libreward/native")
    paths = {"reward": "", "libreward.so.1": "", "libreward_torch.so": "/../../torch/lib"}
    for file, path in paths.items():
        assert re.findall(r"path: \[(.*)]", run("readelf", "-d", native / file)) == [f"$ORIGIN{path}"]
        assert "not found" not in run("ldd", native / file)


def test_client_installs_without_a_compiler_or_torch_and_reaches_a_server(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "thin")
    no_compiler = os.environ | {"CC": "false", "CXX": "false"}
    install = ["--python", "thin/bin/python", "install", ROOT / "libreward/python"]
    run(sys.executable, "-m", "pip", *install, env=no_compiler)
    [site_packages] = tmp_path.glob("thin/lib/*/site-packages")
    assert {entry.name.partition("-")[0] for entry in site_packages.iterdir()} == {
        "libreward",
        "libreward_client",
    }
    assert not (site_packages / "libreward/native").exists()

    script = "import sys, libreward.trl, libreward.openrlhf, libreward.dense, libreward.verl as verl\n"
    script += "print(verl.compute_score('', sys.argv[1], 10, {'id': 'apples'}, url=sys.argv[2])['score'])"
    with running_server("--gold", GOLD_FILE) as server:
        score = float(run("thin/bin/python", "-c", script, RIGHT, server.url))
    assert score == libreward.Scorer().score([APPLES | {"trace": RIGHT, "outcome": 1}])[0]["reward"]
    local = subprocess.run(
        ["thin/bin/python", "-c", "import libreward; libreward.Scorer()"], capture_output=True
    )
    assert b"only adapters with a `url` work" in local.stderr


@pytest.mark.long
def test_libtorch_example_builds_against_the_installed_library(prefix):
    torch = Path(sysconfig.get_path("purelib"), "torch")
    run(
        "cmake",
        "-S",
        EXAMPLES,
        "-B",
        ".",
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        f"-DTORCH_ROOT={torch}",
    )
    run("cmake", "--build", ".")
    assert run("./example_policy_gradient", "1").startswith("step 0 reward")


@pytest.mark.long
def test_wheel_scores_the_example(environment):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", ".", ROOT)
    [wheel] = Path().glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = [name for name in archive.namelist() if not name.endswith(".py") and ".dist-info" not in name]
    templates = (ROOT / "libreward/python/libreward/report/templates").iterdir()
    assert sorted(files) == [
        "libreward/native/libreward.so.1",
        "libreward/native/libreward_torch.so",
        "libreward/native/reward",
        "libreward/native/torch_version.txt",
        "libreward/py.typed",
        *sorted(f"libreward/report/templates/{template.name}" for template in templates),
    ]
    check_pip_install(environment, wheel)


@pytest.mark.long
def test_pip_install_from_git_scores_the_example(environment):
    check_pip_install(environment, f"git+{ROOT.as_uri()}")
