"""The alignments against the paper's pseudo-code."""

import ctypes
from collections.abc import Iterator

import numpy as np
import pytest
from bench import python_stack
from oracles import paper as reference
from support import probe


def arguments(similarities: np.ndarray) -> list[object]:
    return [similarities.ctypes, *map(ctypes.c_size_t, similarities.shape)]


def align(similarities: np.ndarray, local: bool, gap: float) -> reference.Alignment:
    pairs, summary = np.empty((len(similarities), 2), np.uint32), np.empty(2)
    count = probe("alignment").alignment_align(
        *arguments(similarities), local, ctypes.c_double(gap), pairs.ctypes, summary.ctypes
    )
    return reference.Alignment(list(map(tuple, pairs[:count].tolist())), *summary)


def matrices() -> Iterator[np.ndarray]:
    """Of all small shapes and two large ones, each once with few distinct values, so that totals tie."""
    random = np.random.default_rng(0)
    for shape in [*np.ndindex(8, 8), (90, 25), (12, 40)]:
        yield random.uniform(-0.4, 1, shape).astype(np.float32)
        yield random.choice(np.array([-0.5, 0, 0.25, 0.5, 1], np.float32), shape)


@pytest.mark.parametrize("gap", [0.0, 0.1, 0.25, 2.0])
@pytest.mark.parametrize("local", [False, True])
def test_alignment_equals_the_reference(local: bool, gap: float) -> None:
    oracle = reference.align_locally if local else reference.align_globally
    for similarities in matrices():
        ours, expected = align(similarities, local, gap), oracle(similarities, gap)
        assert ours.pairs == expected.pairs
        assert (ours.score, ours.coverage) == pytest.approx((expected.score, expected.coverage), abs=1e-12)


def test_a_prefix_total_is_the_sum_of_that_prefix_aligned() -> None:
    for similarities in matrices():
        totals = np.empty(len(similarities))
        probe("alignment").alignment_prefix_totals(*arguments(similarities), totals.ctypes)
        prefixes = (reference.align_globally(similarities[: i + 1]) for i in range(len(similarities)))
        assert totals.tolist() == pytest.approx([prefix.score * len(prefix.pairs) for prefix in prefixes])


def test_the_benchmarks_vectorised_peer_finds_the_same_pairs() -> None:
    for similarities in matrices():
        assert python_stack.align(similarities).pairs == reference.align_globally(similarities).pairs
