"""The paper's Python stack, tuned: distinct steps once, vectorised alignment, ripser in a process pool.

The pool's workers import this module, so it must not import torch.
"""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from oracles import paper as reference
from support import Record
from threadpoolctl import threadpool_limits


def align(similarities: np.ndarray) -> reference.Alignment:
    """Algorithm 3 with free gaps, one gold step at a time."""
    steps, gold_steps = similarities.shape
    totals = np.zeros((gold_steps + 1, steps + 1))
    matched = np.empty((gold_steps, steps))
    for j, column in enumerate(similarities.T):
        np.add(totals[j, :-1], column, out=matched[j])
        np.maximum.accumulate(np.maximum(matched[j], totals[j, 1:]), out=totals[j + 1, 1:])
    is_match = totals[1:, 1:] == matched
    leaves_column = is_match | (totals[1:, 1:] != totals[1:, :-1])
    pairs = []
    i = steps
    for j in reversed(range(gold_steps)):
        exits = np.flatnonzero(leaves_column[j, :i])
        if len(exits) == 0:
            break
        i = int(exits[-1])
        if is_match[j, i]:
            pairs.append((i, j))
        else:
            i += 1
    return reference.summarise(similarities, pairs)


def analyse(
    vectors: np.ndarray, labels: np.ndarray, gold: list[np.ndarray]
) -> tuple[dict[str, float], float]:
    """All that follows the network, for one rollout: its features and its best alignment score."""
    score = max(align(vectors @ solution.T).score for solution in gold)
    return reference.features(reference.cosine_distances(vectors, labels)), score


def label_steps(rollouts: list[Record]) -> tuple[list[str], dict[str, np.ndarray]]:
    """The distinct steps of all traces and solutions, and for each text the indices of its steps."""
    indices: dict[str, int] = {}
    texts = dict.fromkeys(text for rollout in rollouts for text in (rollout["trace"], *rollout["solutions"]))
    labels = {
        text: np.array([indices.setdefault(step, len(indices)) for step in reference.segment(text)], int)
        for text in texts
    }
    return list(indices), labels


def _use_one_thread() -> None:
    threadpool_limits(1)


def start_pool(workers: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    return ProcessPoolExecutor(workers, context, initializer=_use_one_thread)


def score(
    rollouts: list[Record], encode: Callable[[list[str]], np.ndarray], pool: ProcessPoolExecutor | None
) -> list[tuple[dict[str, float], float]]:
    steps, labels = label_steps(rollouts)
    vectors = encode(steps)
    traces = [labels[rollout["trace"]] for rollout in rollouts]
    gold = ([vectors[labels[solution]] for solution in rollout["solutions"]] for rollout in rollouts)
    each = pool.map if pool and len(rollouts) > 1 else map
    return list(each(analyse, (vectors[trace] for trace in traces), traces, gold))
