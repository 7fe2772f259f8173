"""Installed copies, used from outside the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from support import BUILD, ROOT
from support.serving import APPLES, EXAMPLES, GOLD_FILE, RIGHT, running_server

import libreward

MANYLINUX_BASE = {"c", "m", "dl", "pthread", "rt", "gcc_s", "stdc++", "z"}
NATIVE_FILES = ("reward", "libreward.so.1", "libreward_torch.so")
OLDEST_TORCH = "2.7.0"
BUNDLED = {"hwy", "re2", "sqlite3", "utf8proc", "yaml-cpp"}


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for search_path in "PYTHONPATH", "LD_LIBRARY_PATH":
        monkeypatch.delenv(search_path, raising=False)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def check_c_example(program, prefix, config="fast"):
    libraries = run("ldd", program)
    assert re.search(rf"libreward\.so\.1 => {re.escape(str(prefix))}", libraries)
    assert "libpython" not in libraries
    assert "libtorch_python" not in libraries
    printed = run(program, config, "cpu")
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
    run("cc", "-std=c99", EXAMPLES / "score.c", *flags, "-o", "score")
    check_c_example("./score", prefix)


def test_the_first_releases_example_and_header_work_with_this_library(prefix):
    released = ROOT / "tests/formats/c-v1"
    [library] = prefix.rglob("libreward.so.1")
    run(
        "cc",
        "-std=c99",
        f"-I{released}",
        released / "score.c",
        library,
        f"-Wl,-rpath,{library.parent}",
        "-o",
        "score",
    )
    check_c_example("./score", prefix, config="")


def test_installed_program_runs(prefix):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", run(prefix / "bin/reward", "--version"))
    assert "process_reward" in run(
        prefix / "bin/reward", "score", "-", "--config", "fast", input='{"trace": "Six."}'
    )


def needed_libraries(path):
    return set(re.findall(r"NEEDED.*\[lib(.*?)\.so", run("readelf", "--dynamic", path)))


def test_only_the_torch_module_links_more_than_a_manylinux_base_and_what_the_wheel_bundles(prefix):
    for name in NATIVE_FILES:
        [path] = prefix.rglob(name)
        beyond = needed_libraries(path) - MANYLINUX_BASE - BUNDLED - {"torch_cuda"}
        assert beyond == ({"torch_cpu", "c10"} if name == "libreward_torch.so" else set())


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
    """Gives the folder of the native files."""
    assert re.search(
        r"^Successfully installed .*libreward-\S+", run(environment / "pip", "install", source), re.M
    )
    rollouts = EXAMPLES / "rollouts.jsonl"
    printed = run(environment / "reward", "score", rollouts, "--config", "fast")
    results = [json.loads(line) for line in printed.splitlines()]
    assert max(results, key=lambda result: result["reward"])["id"] == "good"

    script = "import json, sys, libreward\n"
    script += "print(json.dumps(libreward.Scorer('fast').score(map(json.loads, open(sys.argv[1])))))"
    assert json.loads(run(environment / "python", "-c", script, rollouts)) == results

    [native] = environment.parent.glob("lib/*/site-packages/libreward/native")
    for file in NATIVE_FILES:
        assert "not found" not in run("ldd", native / file)
        [search_path] = re.findall(r"path: \[(.*)]", run("readelf", "--dynamic", native / file))
        assert all(folder.startswith("$ORIGIN") for folder in search_path.split(":"))
    return native


def test_the_wheel_has_the_whole_package_and_scores_the_example(environment):
    """All of pip's build is real, but that it takes the objects from this checkout's build."""
    launcher = f"{ROOT}/tests/support/reuse_object.sh;{BUILD}"
    reuse = os.environ | {"CMAKE_CXX_COMPILER_LAUNCHER": launcher}
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", ".", ROOT, env=reuse)
    [wheel] = Path().glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = {name for name in archive.namelist() if ".dist-info" not in name}
    python = ROOT / "libreward/python"
    sources = {str(path.relative_to(python)) for path in (python / "libreward").rglob("*.*")}
    expected = {name for name in sources if "__pycache__" not in name and "/native/" not in name}
    assert files == expected | {f"libreward/native/{name}" for name in (*NATIVE_FILES, "torch_version.txt")}
    assert (
        run(environment / "python", "-c", "import importlib.util as u; print(u.find_spec('libreward'))")
        == "None\n"
    )
    check_pip_install(environment, wheel)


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
@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")
@pytest.mark.parametrize("torch", [OLDEST_TORCH, version("torch")])
def test_the_self_contained_wheel_needs_only_torch_and_a_manylinux_base(torch):
    run("make", "-C", ROOT, "wheel", f"TORCH={torch}")
    [wheel] = ROOT.glob(f"dist/torch-{torch}/*.whl")
    assert max(map(int, re.findall(r"manylinux_2_(\d+)", wheel.name))) <= 35
    run(sys.executable, "-m", "venv", "clean")
    run("clean/bin/pip", "install", "--no-compile", f"torch=={torch}")
    native = check_pip_install(Path("clean/bin").absolute(), wheel)
    for file in NATIVE_FILES:
        outside = re.findall(rf"lib(\S+)\.so\S* => (?!{re.escape(os.getcwd())})", run("ldd", native / file))
        assert set(outside) <= MANYLINUX_BASE | {"util"}
    shutil.rmtree("clean")  # pytest would keep its gigabytes.


@pytest.mark.long
def test_pip_install_from_git_scores_the_example(environment):
    check_pip_install(environment, f"git+{ROOT.as_uri()}")
