"""Diagrams against ripser's, bit for bit, and features against the Python reference."""

import ctypes
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from bench.persistence import OURS, comparable, diagrams, seconds_per_implementation
from oracles import paper as reference
from oracles.features import table_2
from ripser import ripser
from support import ROOT, needs_data, probe, rollouts, sentence_transformer

DIMENSIONS = 768
MAX_EXACT_POINTS = 4096


def distances_between(vectors: np.ndarray, labels: np.ndarray | None = None) -> np.ndarray:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    distances = reference.cosine_distances(unit, np.arange(len(unit)) if labels is None else labels)
    return np.maximum(distances, distances.T).astype(np.float32)


def gaussian(points: int, dimensions: int = DIMENSIONS) -> np.ndarray:
    return np.random.default_rng(points).normal(size=(points, dimensions))


def noisy_loop(points: int) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    vectors = 0.03 * gaussian(points)
    vectors[:, :2] += np.column_stack([np.cos(angles), np.sin(angles)])
    return vectors


def real_distances(name: str, steps: int) -> np.ndarray:
    """Of the trace whose number of steps is nearest to `steps`."""
    traces = (reference.segment(rollout["trace"]) for rollout in rollouts(name))
    nearest = min(traces, key=lambda trace: abs(len(trace) - steps))
    return distances_between(*reference.embed(sentence_transformer(), nearest))


def features(distances: np.ndarray) -> np.ndarray:
    values = np.empty(28)
    probe("topology").probe_features(distances.ctypes, ctypes.c_size_t(len(distances)), values.ctypes)
    return values


def assert_matches_references(distances: np.ndarray) -> None:
    ours = diagrams(distances)
    assert not ours.subsampled
    assert [ours.h0.tolist(), ours.h1.tolist()] == comparable(ripser(distances, distance_matrix=True)["dgms"])
    expected = list(table_2(reference.diagrams(distances)).values())
    assert np.nan_to_num(features(distances)) == pytest.approx(expected, abs=1e-9, rel=1e-9)


@needs_data
@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("aime20_25_short", 10),
        ("aime25_long", 90),
        *(pytest.param("aime25_long", steps, marks=pytest.mark.long) for steps in (300, 700, 1500)),
    ],
)
def test_real_traces(name: str, steps: int) -> None:
    assert_matches_references(real_distances(name, steps))


@pytest.mark.parametrize(("points", "dimensions"), [(2, 8), (3, 8), (100, DIMENSIONS), (129, 4), (400, 8)])
def test_gaussian_clouds(points: int, dimensions: int) -> None:
    assert_matches_references(distances_between(gaussian(points, dimensions)))


@pytest.mark.parametrize("points", [180, pytest.param(500, marks=pytest.mark.long)])
def test_noisy_loops_equal_ripser(points: int) -> None:
    assert_matches_references(distances_between(noisy_loop(points)))


@pytest.mark.parametrize("points", [180, 500])
def test_a_noisy_loop_has_one_long_bar(points: int) -> None:
    _, h1, subsampled = diagrams(distances_between(noisy_loop(points)))
    assert not subsampled
    assert np.count_nonzero(h1[:, 1] - h1[:, 0] > 0.2) == 1


@pytest.mark.parametrize("noise", [0, 1e-3, 0.05])
def test_repeated_and_nearly_repeated_steps(noise: float) -> None:
    labels = np.random.default_rng(0).integers(40, size=300)
    vectors = gaussian(40, 8)[labels] + noise * gaussian(300, 8)
    assert_matches_references(distances_between(vectors, None if noise else labels))


def test_rounded_distances_tie_everywhere() -> None:
    assert_matches_references(distances_between(gaussian(300, 6)).round(1))


def test_more_loops_than_the_first_buffer_holds() -> None:
    side = np.arange(40) % 2
    bipartite = np.where(side[:, None] == side, 2, 1) * (1 - np.eye(40))
    assert diagrams(bipartite).h1.tolist() == [[1, 2]] * 19**2


@pytest.mark.parametrize(
    ("cloud", "size"),
    [
        (gaussian, 1000),
        *(pytest.param(cloud, MAX_EXACT_POINTS, marks=pytest.mark.long) for cloud in (gaussian, noisy_loop)),
    ],
)
def test_a_cloud_that_blows_up_is_subsampled_in_bounded_memory(
    cloud: Callable[[int], np.ndarray], size: int, tmp_path: Path
) -> None:
    np.save(tmp_path / "distances.npy", distances_between(cloud(size)))
    # A process of its own, since a peak of memory is never forgotten.
    script = (
        "import sys, numpy; from bench.persistence import diagrams;"
        "h0, h1, subsampled = diagrams(numpy.load(sys.argv[1]));"
        "print(len(h0), int(subsampled), open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    command = [sys.executable, "-c", script, tmp_path / "distances.npy"]
    points, subsampled, kilobytes = map(int, subprocess.check_output(command, cwd=ROOT / "tests").split())
    assert subsampled
    assert 200 <= points < size
    assert kilobytes < 500_000


def test_the_benchmark_times_every_peer_on_bars_that_agree() -> None:
    seconds = seconds_per_implementation([distances_between(gaussian(points, 8)) for points in (10, 60)])
    assert {OURS, "ripser"} <= seconds.keys()
