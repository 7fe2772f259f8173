"""The programs in tests/stress, as built and under the sanitizers."""

import subprocess

import pytest
from stress.builds import sanitized_program
from stress.tiny_model import write_tiny_config
from support import BUILD, ROOT

# For each call, the stride between the allocations that fail: in the quick test, and in the long one.
STRIDES = {
    "config": (197, 13),
    "model": (1, 1),
    "create": (97, 7),
    "batch": (7, 1),
    "json": (7, 1),
    "prepare": (1, 1),
    "records": (1, 1),
    "calibrate": (4999, 101),
    "judge": (1, 1),
}


@pytest.fixture(autouse=True)
def third_party_leaks(monkeypatch):
    monkeypatch.setenv("LSAN_OPTIONS", f"suppressions={ROOT / 'tests' / 'stress' / 'third_party_leaks.txt'}")


def numbers_from(*command):
    return [int(number) for number in subprocess.check_output(list(map(str, command)), timeout=3600).split()]


def soak(program, rollouts, folder, *cache):
    """The resident bytes after each tenth. The memory cache is small, so that it keeps evicting."""
    return numbers_from(program, write_tiny_config(folder, threads=4, memory_cache_mb=1), rollouts, *cache)


def failed_runs(program, call, stride, folder):
    """Without a cache, so that every run goes through the network."""
    tiny = write_tiny_config(folder, threads=2, memory_cache_mb=0)
    # A published model has more files of settings than the tiny one.
    [count] = numbers_from(program, "fast" if call == "model" else tiny, call, stride)
    return count


@pytest.mark.parametrize("call", STRIDES)
def test_a_failed_allocation_ends_in_a_status(call, tmp_path):
    assert failed_runs(BUILD / "stress_allocation", call, STRIDES[call][0], tmp_path) > 0


@pytest.mark.long
@pytest.mark.parametrize("call", STRIDES)
def test_a_failed_allocation_leaks_nothing(call, tmp_path, monkeypatch):
    # The program has its own operator new, and the sanitizer's operator delete.
    monkeypatch.setenv("ASAN_OPTIONS", "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0")
    assert (
        failed_runs(sanitized_program("address", "stress_allocation"), call, STRIDES[call][1], tmp_path) > 100
    )


def test_many_callers_get_the_serial_results(tmp_path):
    assert len(soak(BUILD / "stress_soak", 1000, tmp_path)) == 10


@pytest.mark.long
def test_memory_stays_flat_over_100_000_rollouts(tmp_path):
    resident = soak(BUILD / "stress_soak", 100_000, tmp_path)
    print("MiB after each tenth:", [round(each / 2**20, 1) for each in resident])
    # The allocator's arenas settle in the first half. Keeping 200 bytes a rollout would exceed this.
    assert resident[-1] - resident[4] < 8 * 2**20


@pytest.mark.long
@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize("kind", ["address", "thread"])
def test_sanitizers_find_nothing_in_a_soak(kind, on_disk, tmp_path):
    cache = [tmp_path / "cache"] if on_disk else []
    assert len(soak(sanitized_program(kind, "stress_soak"), 2000, tmp_path, *cache)) == 10
