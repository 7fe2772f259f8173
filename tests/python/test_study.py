"""The graph features and the study's statistics against their references, on seeded clouds."""

import ctypes
import json
from typing import Any

import numpy as np
import pytest
from oracles import paper as reference
from oracles import study as reference_study
from oracles.features import table_2
from oracles.study import GRAPH_FEATURES, Observation, differences
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin
from support import probe


def cloud(random: np.random.Generator, points: int, dimensions: int = 8) -> np.ndarray:
    vectors = random.normal(size=(points, dimensions)) + random.uniform(0, 1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def cosines_of(vectors: np.ndarray) -> np.ndarray:
    upper = np.triu(vectors @ vectors.T, 1)
    return (upper + upper.T + np.eye(len(vectors))).astype(np.float32)


def graph_of(points: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, dict[str, float]]:
    cosines, steps = cosines_of(points), steps.astype(np.uint32)
    path, features = np.empty_like(steps), np.empty(len(GRAPH_FEATURES))
    point_count, step_count = ctypes.c_size_t(len(points)), ctypes.c_size_t(len(steps))
    probe("study").probe_graph(
        cosines.ctypes, point_count, steps.ctypes, step_count, path.ctypes, features.ctypes
    )
    return path, dict(zip(GRAPH_FEATURES, features.tolist(), strict=True))


def steps_over(random: np.random.Generator, points: int, repeats: int) -> np.ndarray:
    return random.permutation(np.append(np.arange(points), random.integers(max(points, 1), size=repeats)))


@pytest.mark.parametrize(
    ("points", "repeats"),
    [
        (0, 0),
        (1, 0),
        (1, 4),
        (2, 0),
        (2, 5),
        (3, 0),
        (3, 9),
        (30, 0),
        (30, 40),
        (200, 99),
        (500, 100),
        (700, 50),
    ],
)
def test_graph_features_equal_scikit_learn_and_networkx(points: int, repeats: int) -> None:
    random = np.random.default_rng(points + repeats)
    vectors, steps = cloud(random, points), steps_over(random, points, repeats)
    path, features = graph_of(vectors, steps)
    expected_path, centres = reference_study.walk(vectors[steps])
    assert adjusted_rand_score(path, expected_path) == 1
    assert features == pytest.approx(reference_study.analyse_walk(expected_path, centres), rel=1e-5)


def test_a_long_walk_is_clustered_as_tightly_as_by_scikit_learn() -> None:
    """Two candidate seeds can tie exactly, and then rounding picks one. The cases above have no such tie."""
    random = np.random.default_rng(0)
    points, steps = cloud(random, 900), steps_over(random, 900, 80)
    path, features = graph_of(points, steps)
    vectors = points[steps]
    centres = np.array([vectors[path == node].mean(axis=0) for node in range(reference_study.MAX_NODES)])
    assert features == pytest.approx(reference_study.analyse_walk(path.tolist(), centres), rel=1e-5)
    assert np.array_equal(pairwise_distances_argmin(vectors, centres), path)
    their_path, their_centres = reference_study.walk(vectors)
    their_inertia = np.square(vectors - their_centres[their_path]).sum()
    assert np.square(vectors - centres[path]).sum() == pytest.approx(their_inertia, rel=0.02)


def test_distinct_steps_with_one_vector_give_finite_features() -> None:
    _, features = graph_of(np.ones((300, 1)), np.arange(300))
    assert features == dict.fromkeys(GRAPH_FEATURES, 0) | {"has_loop": 1, "loop_count": 299}


def observe(random: np.random.Generator, model: str, problem: int, points: int) -> Observation:
    """Hands a random rollout to the library, and gives the reference's view of it."""
    vectors = cloud(random, points)
    distances = 1 - cosines_of(vectors)
    _, graph = graph_of(vectors, steps_over(random, points, random.integers(12)))
    score = 0.1 * np.log(points) + 0.05 * np.sin(problem) + random.normal(0, 0.05)
    graph_values = np.array(list(graph.values()))
    labels = (model.encode(), str(problem).encode())
    probe("study").probe_observe(
        *labels, ctypes.c_double(score), distances.ctypes, ctypes.c_size_t(points), graph_values.ctypes
    )
    diagrams = reference.diagrams(distances)
    return Observation(model, str(problem), points, score, diagrams, table_2(diagrams), graph)


def finish_study() -> dict[str, Any]:
    probe("study").probe_study.restype = ctypes.c_char_p
    return json.loads(probe("study").probe_study())


@pytest.fixture(scope="module")
def studied() -> tuple[list[Observation], dict[str, Any]]:
    random = np.random.default_rng(0)
    sizes = {"large": 110, "larger": 130, "small": 60}
    rows = [
        observe(random, model, i % 45, random.integers(1, 50)) for model in sizes for i in range(sizes[model])
    ]
    return rows, finish_study()


def test_the_study_equals_statsmodels_scipy_and_scikit_learn(studied) -> None:
    rows, study = studied
    assert differences(study, reference_study.study(rows, study["paper_clusters"]), 1e-6) == []


def test_the_comparison_notices_a_difference() -> None:
    assert len(differences({"a": [1.0, None, "x"], "b": [1]}, {"a": [1.001, 2.0, "x"], "b": []}, 1e-6)) == 3


def test_the_collinear_features_are_the_papers_five(studied) -> None:
    _, study = studied
    collinear = {"h0_max_life", "h0_landscape_max", "h0_landscape_mean", "h1_max_life", "h1_landscape_max"}
    factors = dict(zip(study["features"], study["pooled"]["variance_inflation"], strict=True))
    assert {name for name, factor in factors.items() if factor is None} == collinear
    table = study["score_regressions"]["topology"]["alone"]
    assert {name for name, row in table["coefficients"].items() if not row["identified"]} == collinear
    assert table["model_freedom"] == 25


def test_the_papers_clusters_hold_each_feature_once(studied) -> None:
    _, study = studied
    clusters = study["paper_clusters"]
    assert sorted(name for members in clusters for name in members) == sorted(study["features"])
    assert [clusters[number - 1] for number in (2, 3, 12, 16)] == [
        ["h0_betti_spread"],
        ["h0_betti_width"],
        ["h1_betti_width"],
        ["h1_max_birth", "h1_max_death"],
    ]


def test_the_mean_leaves_out_small_models(studied) -> None:
    _, study = studied
    assert study["mean"]["models"] == ["large", "larger"]
    values = [model["fits"]["topology"]["cross_validated_r2"] for model in study["models"][:2]]
    assert study["mean"]["fits"]["topology"]["cross_validated_r2"] == pytest.approx(np.mean(values))


@pytest.mark.parametrize(("rollouts", "points"), [(1, 1), (1, 20), (3, 20), (40, 1)])
def test_what_the_rollouts_cannot_determine_is_null(rollouts: int, points: int) -> None:
    random = np.random.default_rng(0)
    for _ in range(rollouts):
        observe(random, "only", 0, points)
    study = finish_study()
    assert study["mean"] is None
    fit = study["pooled"]["fits"]["topology"]
    assert fit["cross_validated_r2"] is None
    assert fit["r2"] == (pytest.approx(0, abs=1e-9) if rollouts == 40 else None)
    assert study["score_regressions"]["graph"]["alone"]["coefficients"]["intercept"]["by_problem"] is None
