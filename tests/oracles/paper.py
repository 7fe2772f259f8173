"""The pipeline of "The Shape of Reasoning" in plain Python. It shares no code with the library."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from ripser import ripser

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

MARKERS = re.compile(r"\\[()\[\]]?|\$|</?think>")
SENTENCE_GAP = re.compile(r"(?<=\.)\s+")


def segment(text: str) -> list[str]:
    """Algorithm 1."""
    lines = MARKERS.sub("", text).splitlines()
    pieces = (piece.strip() for line in lines for piece in SENTENCE_GAP.split(line))
    return [piece for piece in pieces if piece]


def embed(model: SentenceTransformer, steps: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each step's unit vector, and a label that steps with the same tokens share."""
    if not steps:
        return np.empty((0, model[0].auto_model.config.hidden_size)), np.empty(0)
    tokens = model.tokenizer(steps, truncation=True, max_length=model.max_seq_length).input_ids
    labels = np.array([tokens.index(ids) for ids in tokens])
    firsts, rows = np.unique(labels, return_inverse=True)
    vectors = model.encode([steps[i] for i in firsts], batch_size=8, normalize_embeddings=True)
    return vectors[rows].astype(np.float64), labels


def cosine_distances(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Equation 2."""
    distances = np.clip(1 - vectors @ vectors.T, 0, 2)
    distances[labels[:, None] == labels] = 0
    return distances


def diagrams(distances: np.ndarray) -> list[np.ndarray]:
    """H0 and H1, without bars of length 0."""
    if len(distances) < 2:
        return [np.tile([0, np.inf], (len(distances), 1)), np.empty((0, 2))]
    return [bars[bars[:, 1] > bars[:, 0]] for bars in ripser(distances, distance_matrix=True)["dgms"]]


def betti_numbers(bars: np.ndarray, scales: np.ndarray) -> np.ndarray:
    born, dead = (np.searchsorted(np.sort(ends), scales, side="right") for ends in bars.T)
    return born - dead


def betti_shape(bars: np.ndarray) -> dict[str, float]:
    """Of the exact Betti curve, from the first birth to the last finite death, scaled to [0, 1]."""
    knots = np.unique(bars[np.isfinite(bars)])
    if len(knots) < 2:
        return {}
    height = betti_numbers(bars, knots[:-1])
    scaled = (knots - knots[0]) / (knots[-1] - knots[0])
    left, right = scaled[:-1], scaled[1:]
    high = height >= height.max() / 2
    mass, first, second = (height @ (right**power - left**power) / power for power in (1, 2, 3))
    return {
        "betti_peak": height.max(),
        "betti_location": left[height.argmax()],
        "betti_width": right[high][-1] - left[high][0],
        "betti_centroid": first / mass,
        "betti_spread": math.sqrt(second / mass - (first / mass) ** 2),
    }


def features(distances: np.ndarray) -> dict[str, float]:
    """The members of clusters 2, 3, 12 and 16; 0 where a diagram leaves one undefined."""
    h0, h1 = diagrams(distances)
    h0_shape = betti_shape(h0)
    return {
        "h0_betti_spread": h0_shape.get("betti_spread", 0),
        "h0_betti_width": h0_shape.get("betti_width", 0),
        "h1_betti_width": betti_shape(h1).get("betti_width", 0),
        "h1_max_birth": h1[:, 0].max(initial=0),
        "h1_max_death": h1[:, 1].max(initial=0),
    }


class Alignment(NamedTuple):
    pairs: Sequence[tuple[int, int]] = ()
    score: float = 0.0
    coverage: float = 0.0


def summarise(similarities: np.ndarray, pairs: list[tuple[int, int]]) -> Alignment:
    score = sum(float(similarities[pair]) for pair in pairs) / max(1, len(pairs))
    return Alignment(sorted(pairs), score, len(pairs) / max(1, similarities.shape[1]))


def align_globally(similarities: np.ndarray, gap: float = 0.0) -> Alignment:
    """Algorithm 3."""
    steps, gold_steps = similarities.shape
    total = {(0, 0): 0.0}
    came_from = {}
    for i, j in np.ndindex(steps + 1, gold_steps + 1):
        moves = {(i + 1, j): -gap, (i, j + 1): -gap}
        if i < steps and j < gold_steps:
            moves[i + 1, j + 1] = float(similarities[i, j])
        for cell, gain in moves.items():
            if total[i, j] + gain > total.get(cell, -math.inf):
                total[cell] = total[i, j] + gain
                came_from[cell] = (i, j)
    pairs = []
    i, j = steps, gold_steps
    while i or j:
        if came_from[i, j] == (i - 1, j - 1):
            pairs.append((i - 1, j - 1))
        i, j = came_from[i, j]
    return summarise(similarities, pairs)


def align_locally(similarities: np.ndarray, gap: float = 0.0) -> Alignment:
    """Equation 1, with ties broken as in Algorithm 3."""
    total = np.zeros(np.add(similarities.shape, 1))

    def arrivals(i: int, j: int) -> list[float]:
        return [total[i, j] + float(similarities[i, j]), total[i, j + 1] - gap, total[i + 1, j] - gap]

    for i, j in np.ndindex(similarities.shape):
        total[i + 1, j + 1] = max(0, *arrivals(i, j))
    pairs = []
    i, j = divmod(int(total.argmax()), total.shape[1])
    while total[i, j] > 0:
        move = int(np.argmax(arrivals(i - 1, j - 1)))
        if move == 0:
            pairs.append((i - 1, j - 1))
        i, j = [(i - 1, j - 1), (i - 1, j), (i, j - 1)][move]
    return summarise(similarities, pairs)


class Analysis(NamedTuple):
    steps: list[str]
    vectors: np.ndarray
    distances: np.ndarray
    alignment: Alignment


def analyse(model: SentenceTransformer, trace: str, solutions: Sequence[str]) -> Analysis:
    """A trace's geometry, and its global alignment with the gold solution that it matches best."""
    steps = segment(trace)
    vectors, labels = embed(model, steps)
    alignments = (align_globally(vectors @ embed(model, segment(gold))[0].T) for gold in solutions)
    best = max(alignments, key=lambda alignment: alignment.score, default=Alignment())
    return Analysis(steps, vectors, cosine_distances(vectors, labels), best)
