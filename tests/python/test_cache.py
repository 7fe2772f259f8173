"""The disk cache is optional: whatever happens to it, the run goes on with the same results."""

import contextlib
import json
import resource
import shutil
import sqlite3
import subprocess
import time

import pytest
from stress.tiny_model import write_tiny_config, write_tiny_model
from support import BUILD

import libreward


def rollouts(first, count=4):
    steps = [[f"Take {n} and {i}." for i in range(25)] for n in range(first, first + count)]
    return [{"trace": "\n".join(lines), "solutions": [lines[0]]} for lines in steps]


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return {
        "model": str(write_tiny_model(tmp_path_factory.mktemp("model"))),
        "memory_cache_mb": 0,
        "calibrated_for": {"encoder": "any"},
    }


@pytest.fixture(scope="module")
def expected(config):
    return libreward.Scorer(config, "cpu").score(rollouts(0, 8))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def scorer(config, folder):
    """Has cached the first half of the expected rollouts."""
    scorer = libreward.Scorer(config, "cpu", folder)
    scorer.score(rollouts(0))
    return scorer


@pytest.fixture
def store(scorer, folder):
    [path] = folder.glob("*.sqlite")
    return path


def query(store, sql):
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        return database.execute(sql).fetchall()


def overwrite(store, offset, data):
    with store.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def test_a_second_run_encodes_nothing(config, store, expected):
    written = store.read_bytes()
    assert libreward.Scorer(config, "cpu", store.parent).score(rollouts(0)) == expected[:4]
    assert store.read_bytes() == written


DAMAGES = {
    "emptied": lambda store: store.write_bytes(b""),
    "cut off": lambda store: store.write_bytes(store.read_bytes()[:50_000]),
    "no database": lambda store: store.write_bytes(b"x" * 100_000),
    "pages overwritten": lambda store: overwrite(store, 20_000, b"\xff" * 60_000),
    "vectors overwritten": lambda store: query(store, "UPDATE vectors SET vector = zeroblob(1024)"),
    "deleted": lambda store: store.unlink(),
    "folder deleted": lambda store: shutil.rmtree(store.parent),
    "replaced": lambda store: shutil.move(shutil.copy(store, store.with_name("copy")), store),
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("when", ["during a run", "between runs"])
def test_a_damaged_cache_changes_nothing_and_fills_again(config, scorer, store, expected, damage, when):
    DAMAGES[damage](store)
    if when == "between runs":
        scorer = libreward.Scorer(config, "cpu", store.parent)
    assert scorer.score(rollouts(0, 8)) == expected
    assert libreward.Scorer(config, "cpu", store.parent).score(rollouts(0, 8)) == expected
    assert query(store, "SELECT count(*) FROM vectors WHERE vector != zeroblob(1024)") == [(200,)]


def test_a_read_only_cache(config, store, expected):
    # File permissions do not bind root. SQLite does not write to a file that has this version.
    overwrite(store, 18, b"\x03")
    written = store.read_bytes()
    assert libreward.Scorer(config, "cpu", store.parent).score(rollouts(0, 8)) == expected
    assert store.read_bytes() == written


def test_a_folder_that_cannot_be_made(config, store, expected):
    with pytest.warns(RuntimeWarning, match="new vectors are not kept in .*below a file"):
        assert libreward.Scorer(config, "cpu", store / "below a file").score(rollouts(0, 8)) == expected


def test_the_oldest_vectors_make_room(config, folder):
    libreward.Scorer(config, "cpu", folder).score(rollouts(0, 80))
    [store] = folder.glob("*.sqlite")
    assert store.stat().st_size > 2 << 20
    bounded = libreward.Scorer(config | {"disk_cache_mb": 1}, "cpu", folder)
    bounded.score(rollouts(80, 80))
    bounded.score(rollouts(160))
    assert 1 << 19 < sum(file.stat().st_size for file in folder.iterdir()) <= 1 << 20
    written = store.read_bytes()
    bounded.score(rollouts(160))
    assert store.read_bytes() == written


def test_a_full_disk(tmp_path, folder):
    def score(*options):
        return subprocess.check_output(
            [BUILD / "reward", "score", "-", "--config", write_tiny_config(tmp_path), *options],
            input="\n".join(map(json.dumps, rollouts(0, 8))).encode(),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        )

    assert score("--cache", folder) == score()
    [store] = folder.glob("*.sqlite")
    assert 0 < query(store, "SELECT count(*) FROM vectors")[0][0] < 200


def test_a_process_that_keeps_the_lock_is_waited_for_only_once(scorer, store, expected):
    with contextlib.closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN EXCLUSIVE")
        started = time.monotonic()
        assert scorer.score(rollouts(0, 8)) == expected
        assert 2 < time.monotonic() - started < 20


def test_precisions_share_a_folder_but_no_vectors(config, folder):
    configs = [config | {"precision": precision} for precision in ("float32", "float16", "int8")]
    alone = [libreward.Scorer(each, "cpu").score(rollouts(0)) for each in configs]
    assert alone[0] != alone[1] != alone[2]
    assert [libreward.Scorer(each, "cpu", folder).score(rollouts(0)) for each in configs] == alone
