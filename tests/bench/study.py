"""A study of 1,440 rollouts with their embeddings given, beside the same work on the reference packages.

As a module, it takes any files of rollouts: python -m bench.study ROLLOUTS... --gold FILE
"""

import argparse
import ctypes
import itertools
import json
import os
import resource
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import support
from oracles import paper as reference
from oracles import study as reference_study
from oracles.features import table_2
from oracles.study import Observation, differences
from support import Record
from threadpoolctl import threadpool_limits

import libreward
from bench.timing import print_race
from bench.workload import Workload

ROLLOUTS = 1440
# Filling it is not timed, but takes as long as scoring the rollouts.
CACHE = Path(os.environ.get("LIBREWARD_BENCH_CACHE", support.BUILD / "bench-cache"))


def our_study(rollouts: list[Record], config: Record, cache: Path) -> tuple[float, Record]:
    """The whole command, which also loads the model, tokenizes, reads the cache and aligns."""
    with tempfile.NamedTemporaryFile("w") as config_file:
        print(json.dumps(config), file=config_file, flush=True)
        command = [
            support.BUILD / "reward",
            "study",
            "-",
            "--config",
            config_file.name,
            "--cache",
            cache,
            "--device",
            "cpu",
        ]
        lines = "\n".join(map(json.dumps, rollouts)).encode()
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output = subprocess.check_output(command, input=lines)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, json.loads(output)


def cached_vectors(cache: sqlite3.Connection, steps: list[support.Step]) -> np.ndarray:
    key_of = support.probe("study").probe_cache_key
    key_of.restype = ctypes.c_int64
    tokens = [np.array(step.tokens, np.int32) for step in steps]
    keys = [key_of(ids.ctypes, ctypes.c_size_t(len(ids))) for ids in tokens]
    query = "SELECT vector FROM vectors WHERE encoder = (SELECT max(encoder) FROM vectors) AND key = ?"
    rows = (cache.execute(query, [key]).fetchone() for key in keys)
    return np.array([np.frombuffer(blob, np.float32) for (blob,) in rows])


def observe(rollout: Record, vectors: np.ndarray, score: float) -> Observation:
    """The references are spared the alignment, which none of them offers, and all repeated steps."""
    points = np.array(list({vector.tobytes(): vector for vector in vectors}.values()))
    diagrams = reference.diagrams(reference.cosine_distances(points, np.arange(len(points))))
    graph = reference_study.graph_features(vectors)
    labels = rollout.get("model", "unnamed"), rollout["problem"]
    return Observation(*labels, len(vectors), score, diagrams, table_2(diagrams), graph)


def as_we_see_it(theirs: Observation, details: Record) -> Observation:
    diagrams = [np.nan_to_num(np.array(details[h], float).reshape(-1, 2), nan=np.inf) for h in ("h0", "h1")]
    return theirs._replace(diagrams=diagrams, topology=details["topology"], graph=details["graph"])


def print_agreement(ours: list[Observation], theirs: list[Observation]) -> None:
    for group in ("topology", "graph"):
        pairs = [[list(getattr(row, group).values()) for row in rows] for rows in (ours, theirs)]
        agreeing = np.isclose(*pairs, rtol=1e-3, atol=1e-4).all(axis=1).sum()
        print(f"  All {group} features agree to 0.1% in {agreeing:,} of {len(ours):,} rollouts.")


def run(workload: Workload) -> None:
    usable = [row for row in workload.rollouts if workload.text.count_steps(row["trace"].encode())]
    rollouts = list(itertools.islice(itertools.cycle(usable), workload.scaled(ROLLOUTS)))
    config = workload.config(threads=1, long_steps="truncate", formula="paper")
    # A folder for each reward, so that the file holds one encoder's vectors.
    folder = CACHE / libreward.Scorer(config, "cpu").config_hash
    scorer = libreward.Scorer(config | {"threads": workload.threads}, "cpu", folder)
    results = [scorer.score([rollout], details=True)[0] for rollout in rollouts]
    our_seconds, study = our_study(rollouts, config, folder)

    (cache_file,) = folder.glob("*.sqlite")
    cache = sqlite3.connect(cache_file)
    their_seconds, theirs = 0.0, []
    with threadpool_limits(1):
        for rollout, result in zip(rollouts, results, strict=True):
            vectors = cached_vectors(cache, workload.steps(rollout["trace"]))
            started = time.process_time()
            theirs.append(observe(rollout, vectors, result["alignment"]["score"]))
            their_seconds += time.process_time() - started
        # Statistics on our features, so that they can be held to a tight tolerance.
        ours = [as_we_see_it(row, result["details"]) for row, result in zip(theirs, results, strict=True)]
        started = time.process_time()
        expected = reference_study.study(ours, study["paper_clusters"])
        their_seconds += time.process_time() - started

    title = (
        f"Study: {len(rollouts):,} rollouts, {sum(row.steps for row in ours):,} steps, CPU time on one thread"
    )
    print_race(title, {"libreward": our_seconds, "references": their_seconds}, "references")
    print_agreement(ours, theirs)
    # A small model leaves some of its fits undefined, where the references give a number.
    expected["models"] = [model if model["rollouts"] >= 100 else {} for model in expected["models"]]
    if found := differences(study, expected, 1e-5):
        raise AssertionError(f"{len(found)} statistics differ from the references', such as {found[:5]}")
    print("  The statistics agree to 0.001%, pooled and for each model with 100 rollouts or more.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.study", description=__doc__)
    parser.add_argument("rollouts", type=Path, nargs="+")
    parser.add_argument("--gold", type=Path, required=True)
    parser.add_argument("--size", type=float, default=1.0)
    given = parser.parse_args()
    rows = [
        row for path in given.rollouts for row in support.join_gold(path, given.gold) if row.get("solutions")
    ]
    run(Workload(rows, support.model_folder(), "cpu", len(os.sched_getaffinity(0)), given.size, rounds=1))
