"""Persistence beside its peers, on the distances among real steps."""

import numpy as np
from support.encoder_probe import Encoder

from bench import persistence
from bench.timing import duration, print_table
from bench.workload import Workload

SIZES = (10, 30, 100, 300, 1000, 4000)


def distances(vectors: np.ndarray) -> np.ndarray:
    upper = np.triu(np.clip(1 - vectors @ vectors.T, 0, 2), 1)
    return upper + upper.T


def embed_traces(workload: Workload, total: int) -> list[np.ndarray]:
    """The vectors of each trace's distinct steps, for a seeded sample with `total` steps or more."""
    encoder = Encoder(str(workload.model), workload.device, "auto", workload.threads)
    traces: list[np.ndarray] = []
    for index in np.random.default_rng(0).permutation(len(workload.rollouts)):
        steps = dict.fromkeys(
            tuple(step.tokens) for step in workload.steps(workload.rollouts[index]["trace"])
        )
        traces.append(encoder.encode(list(steps)[:total]))
        if sum(map(len, traces)) >= total:
            break
    return traces


def run(workload: Workload) -> None:
    largest = workload.scaled(SIZES[-1])
    traces = embed_traces(workload, largest)
    joined = np.concatenate(traces)[:largest]
    inputs = {f"{len(traces)} whole traces": traces}
    for size in sorted({min(size, len(joined)) for size in SIZES}):
        # Many small clouds, so that their time can be measured.
        count = max(1, min(len(joined), 1000) // size)
        inputs[f"{count} x {size:,} steps"] = np.split(joined[: count * size], count)

    names = [persistence.OURS, *persistence.PEERS]
    rows = []
    for label, clouds in inputs.items():
        rounds = workload.rounds if max(map(len, clouds)) <= 1000 else 1
        times = persistence.seconds_per_implementation(list(map(distances, clouds)), rounds)
        cells = [duration(times[name]) if name in times else "skipped" for name in names]
        ours = times.pop(persistence.OURS)
        rows.append([label, *cells, f"{min(times.values()) / ours:.1f}x" if times else ""])
    print_table("Persistence: one thread, equal bars", ["", *names, "lead on the fastest"], rows)
