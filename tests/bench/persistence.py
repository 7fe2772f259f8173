"""Our Rips persistence beside each peer that is installed, on one thread, all called from Python."""

import ctypes
import functools
import importlib.util
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from support import probe

OURS = "libreward"

# From a float32 distance matrix to H0 and H1, each with one (birth, death) row per bar.
Implementation = Callable[[np.ndarray], Sequence[np.ndarray]]


class Diagrams(NamedTuple):
    h0: np.ndarray
    h1: np.ndarray
    subsampled: bool


@functools.cache
def _persistence() -> Callable[..., None]:
    function = probe("topology").probe_persistence
    function.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p]
    function.restype = None
    return function


def diagrams(distances: np.ndarray) -> Diagrams:
    distances = np.ascontiguousarray(distances, np.float32)
    summary = (ctypes.c_size_t * 3)()
    capacity = 8 * len(distances)
    while True:
        bars = np.empty((capacity, 2), np.float32)
        _persistence()(distances.ctypes.data, len(distances), bars.ctypes.data, capacity, summary)
        h0, h1, subsampled = summary
        if h0 + h1 <= capacity:
            return Diagrams(bars[:h0], bars[h0 : h0 + h1], bool(subsampled))
        capacity = h0 + h1


def _ripser() -> Implementation:
    from ripser import ripser

    return lambda distances: ripser(distances, distance_matrix=True)["dgms"]


def _gudhi() -> Implementation:
    from gudhi.sklearn.rips_persistence import RipsPersistence

    rips = RipsPersistence([0, 1], input_type="full distance matrix", homology_coeff_field=2).fit([])
    return lambda distances: rips.transform([distances])[0]


def _giotto() -> Implementation:
    from gph import ripser_parallel

    return lambda distances: ripser_parallel(distances, metric="precomputed", n_threads=1)["dgms"]


def _redzed() -> Implementation:
    from redzed_tda import rips

    return lambda distances: rips(distances, maxdim=1)


PEERS = {
    "ripser": ("ripser", _ripser),
    "GUDHI": ("gudhi", _gudhi),
    "giotto-ph": ("gph", _giotto),
    "redzed-tda": ("redzed_tda", _redzed),
}


def implementations() -> dict[str, Implementation]:
    peers = {name: load() for name, (module, load) in PEERS.items() if importlib.util.find_spec(module)}
    return {OURS: lambda distances: diagrams(distances)[:2], **peers}


def comparable(result: Sequence[np.ndarray]) -> list[list[list[float]]]:
    """Each diagram's bars of positive length, sorted."""
    return [sorted(bar for bar in bars.tolist() if bar[0] < bar[1]) for bars in result]


def seconds_per_implementation(matrices: Sequence[np.ndarray], rounds: int = 1) -> dict[str, float]:
    """The best of `rounds` times for all the float32 matrices. Raises if a peer's bars differ from ours."""
    contenders = implementations()
    for compute in contenders.values():
        compute(1 - np.eye(4, dtype=np.float32))  # The first call loads libraries.
    seconds = dict.fromkeys(contenders, float("inf"))
    bars = {}
    for _ in range(rounds):
        for name, compute in contenders.items():
            started = time.perf_counter()
            results = [compute(distances) for distances in matrices]
            seconds[name] = min(seconds[name], time.perf_counter() - started)
            bars[name] = [comparable(result) for result in results]
            if bars[name] != bars[OURS]:
                raise AssertionError(f"the bars of {name} differ from those of {OURS}")
    return seconds
