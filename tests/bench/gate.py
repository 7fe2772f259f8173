"""Whether each reduced precision keeps the reward. It needs the real weights, and is no race."""

import itertools
import random
import statistics
from collections import defaultdict

import numpy as np
from support import Record
from support.encoder_probe import Encoder

import libreward
from bench.timing import print_table
from bench.workload import Workload

GROUP_SIZE = 4
MIN_COSINE = 0.999
MIN_ORDER_KEPT = 0.97


def sample_groups(workload: Workload) -> list[list[Record]]:
    """Rollouts of seeded problems, about 500 kB at size 1. A group of over a third of that is passed over."""
    by_problem = defaultdict(list)
    for rollout in workload.rollouts:
        by_problem[rollout["id"]].append(rollout)
    generator = random.Random(0)
    budget = left = 500_000 * workload.size
    groups = []
    for rollouts in generator.sample(list(by_problem.values()), len(by_problem)):
        group = generator.sample(rollouts, min(GROUP_SIZE, len(rollouts)))
        size = sum(len(rollout["trace"]) for rollout in group)
        if len(group) == GROUP_SIZE and size <= min(left, budget / 3):
            groups.append(group)
            left -= size
    return groups


def run(workload: Workload) -> None:
    groups = sample_groups(workload)
    tokens = [step.tokens for step in workload.distinct_steps]

    def measure(precision: str) -> tuple[np.ndarray, np.ndarray]:
        scorer = libreward.Scorer(workload.config(precision=precision), workload.device)
        rewards = [result["reward"] for result in scorer.score(itertools.chain(*groups))]
        vectors = Encoder(str(workload.model), workload.device, precision, workload.threads).encode(tokens)
        return np.reshape(rewards, (-1, GROUP_SIZE)), vectors.astype(float)

    def differences(rewards: np.ndarray) -> np.ndarray:
        first, second = np.triu_indices(GROUP_SIZE, 1)
        return (rewards[:, first] - rewards[:, second]).ravel()

    exact_rewards, exact_vectors = measure("float32")
    exact = differences(exact_rewards)
    clear = abs(exact) > statistics.median(exact_rewards.std(axis=1)) / 10
    rows, failed = [], []
    for precision in ("float16",) if workload.on_gpu else ("int8", "float16"):
        rewards, vectors = measure(precision)
        cosine = (vectors * exact_vectors).sum(axis=1).mean()
        kept = np.sign(differences(rewards)) == np.sign(exact)
        rows.append([precision, f"{cosine:.6f}", f"{kept[clear].mean():.1%}", f"{kept.mean():.1%}"])
        if cosine < MIN_COSINE or kept[clear].mean() < MIN_ORDER_KEPT:
            failed.append(precision)
    header = ["", "mean cosine", f"order kept, {clear.sum()} clear pairs", f"all {len(exact)} pairs"]
    print_table(
        f"Precision gate of the config {workload.base}: {len(groups)} problems, against float32", header, rows
    )
    if failed:
        raise AssertionError(f"{' and '.join(failed)} failed the gate")
