"""The paper's graph baseline and statistics, on scikit-learn, networkx, statsmodels and SciPy."""

from __future__ import annotations

import itertools
import math
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import statsmodels.api as sm
from scipy import stats
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import r2_score, silhouette_score
from statsmodels.stats.outliers_influence import variance_inflation_factor

from oracles import paper as reference
from oracles.features import first_landscape

MAX_NODES = 200
FOLDS = 10
SPACING = 1 / 256
GRAPH_FEATURES = [
    "has_loop",
    "loop_count",
    "diameter",
    "avg_path_length",
    "avg_clustering",
    "small_world_index",
]

Table = dict[str, np.ndarray]


def walk(vectors: np.ndarray) -> tuple[list[int], np.ndarray]:
    """Algorithm 2: each step's cluster, and the centres."""
    distinct = {vector.tobytes(): vector for vector in vectors}
    if len(distinct) <= MAX_NODES:
        numbers = dict(zip(distinct, itertools.count()))
        return [numbers[vector.tobytes()] for vector in vectors], np.array(list(distinct.values()))
    clustering = KMeans(MAX_NODES, n_init=1, random_state=0).fit(vectors)
    return clustering.labels_.tolist(), clustering.cluster_centers_


def analyse_walk(path: list[int], centres: np.ndarray) -> dict[str, float]:
    """Algorithm 4."""
    graph = nx.DiGraph()
    moves = {(u, v) for u, v in itertools.pairwise(path) if u != v}
    graph.add_weighted_edges_from((u, v, float(np.linalg.norm(centres[u] - centres[v]))) for u, v in moves)
    returns = next((path.count(node) - 1 for i, node in enumerate(path) if node in path[:i]), 0)
    reach = nx.all_pairs_dijkstra_path_length(graph)
    lengths = [length for source, row in reach for target, length in row.items() if target != source] or [0]
    plain = graph.to_undirected()
    clustering = np.mean(
        [value for node, value in nx.clustering(plain).items() if plain.degree[node] > 1] or [0]
    )
    small_world = 0
    if len(plain) > 2:
        degree = 2 * plain.number_of_edges() / len(plain)
        random_length = math.log(len(plain)) / math.log(degree)
        small_world = clustering / nx.density(plain) / (np.mean(lengths) / random_length)
    values = [returns > 0, returns, max(lengths), np.mean(lengths), clustering, small_world]
    return dict(zip(GRAPH_FEATURES, map(float, values), strict=True))


def graph_features(vectors: np.ndarray) -> dict[str, float]:
    return analyse_walk(*walk(vectors))


class Observation(NamedTuple):
    model: str
    problem: str
    steps: int
    score: float
    diagrams: Sequence[np.ndarray]
    topology: dict[str, float]
    graph: dict[str, float]


def table_of(rows: Sequence[dict[str, float]]) -> Table:
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def design_of(predictors: Table) -> np.ndarray:
    return sm.add_constant(np.column_stack(list(predictors.values())), has_constant="add")


def mean_curve(samples: Sequence[np.ndarray], scales: np.ndarray) -> dict[str, Any]:
    mean = np.mean(samples, axis=0)
    return {
        "mean": mean.tolist(),
        "deviation": np.std(samples, axis=0).tolist(),
        "peak": scales[mean.argmax()],
        "centroid": np.average(scales, weights=mean),
    }


class Sample:
    def __init__(self, rows: Sequence[Observation]) -> None:
        self.rows = rows
        self.score = np.array([row.score for row in rows])
        self.topology = table_of([row.topology for row in rows])
        self.graph = table_of([row.graph for row in rows])
        self.length = {"log_steps": np.log([row.steps for row in rows])}
        self.problems = np.unique([row.problem for row in rows], return_inverse=True)[1]
        self.correlations = np.corrcoef(list(self.topology.values()))

    def quality(self, predictors: Table, target: np.ndarray) -> dict[str, Any]:
        design = design_of(predictors)
        fit = sm.OLS(target, design).fit()
        predicted = np.empty_like(target)
        for fold in range(min(FOLDS, self.problems.max() + 1)):
            test = self.problems % FOLDS == fold
            predicted[test] = sm.OLS(target[~test], design[~test]).fit().predict(design[test])
        return {
            "r2": fit.rsquared,
            "adjusted_r2": fit.rsquared_adj,
            "cross_validated_r2": r2_score(target, predicted),
        }

    def regression(self, predictors: Table, target: np.ndarray) -> dict[str, Any]:
        design = design_of(predictors)
        fit = sm.OLS(target, design).fit()
        # statsmodels corrects for the number of columns, where the rank is meant.
        by_problem = fit.get_robustcov_results("cluster", groups=self.problems).bse
        by_problem = by_problem * math.sqrt((len(design) - design.shape[1]) / fit.df_resid)
        p_values = 2 * stats.t.sf(abs(fit.params / by_problem), self.problems.max())
        coefficients = {
            name: {
                "value": fit.params[i],
                "classical": {"standard_error": fit.bse[i], "p_value": fit.pvalues[i]},
                "by_problem": {"standard_error": by_problem[i], "p_value": p_values[i]},
            }
            for i, name in enumerate(["intercept", *predictors])
        }
        return self.quality(predictors, target) | {
            "residual_error": math.sqrt(fit.scale),
            "f_statistic": fit.fvalue,
            "f_p_value": fit.f_pvalue,
            "model_freedom": fit.df_model,
            "residual_freedom": fit.df_resid,
            "coefficients": coefficients,
        }

    def profile(self) -> dict[str, Any]:
        profile: dict[str, Any] = {"spacing": SPACING, "betti": {}, "landscape": {}}
        for dimension in (0, 1):
            diagrams = [row.diagrams[dimension] for row in self.rows]
            last = max(bars[np.isfinite(bars)].max(initial=0) for bars in diagrams)
            scales = np.arange(math.ceil(last / SPACING) + 1) * SPACING
            betti = [reference.betti_numbers(bars, scales) for bars in diagrams]
            landscapes = [np.interp(scales, *first_landscape(bars)) for bars in diagrams]
            profile["betti"][f"h{dimension}"] = mean_curve(betti, scales)
            profile["landscape"][f"h{dimension}"] = mean_curve(landscapes, scales)
        return profile

    def summary(self) -> dict[str, Any]:
        sets = {"graph": self.graph, "topology": self.topology, "both": self.graph | self.topology}
        sets |= {f"{name}_and_length": table | self.length for name, table in sets.items()}
        fits = {
            name: self.quality(table, self.score) for name, table in (sets | {"length": self.length}).items()
        }
        design = design_of(self.topology)
        factors = [variance_inflation_factor(design, i) for i in range(1, design.shape[1])]
        return {
            "rollouts": len(self.rows),
            "problems": self.problems.max() + 1,
            "median_steps": np.median([row.steps for row in self.rows]),
            "fits": fits,
            "graph_gain": {
                "r2": 100 * (fits["both"]["r2"] - fits["topology"]["r2"]) / fits["topology"]["r2"]
            },
            "variance_inflation": [factor if factor < 1e12 else None for factor in factors],
            "correlations": self.correlations.tolist(),
            "profile": self.profile(),
        }

    def partitions(self) -> list[dict[str, Any]]:
        distances = squareform((1 - abs(self.correlations)).round(13), checks=False)
        cuts = cut_tree(linkage(distances, "average"), n_clusters=range(2, len(self.topology)))
        names = np.array(list(self.topology))
        return [
            {
                "silhouette": silhouette_score(squareform(distances), labels, metric="precomputed"),
                "clusters": [names[labels == label].tolist() for label in Counter(labels)],
            }
            for labels in cuts.T
        ]

    def representatives(self, clusters: list[list[str]]) -> Table:
        return {
            f"c{number}": np.mean([stats.zscore(self.topology[name]) for name in members], axis=0)
            for number, members in enumerate(clusters, 1)
        }


def study(rows: Sequence[Observation], paper_clusters: list[list[str]]) -> dict[str, Any]:
    """Most of what `reward study` writes, in the same layout."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About the collinear columns, which are the point.
        pooled = Sample(rows)
        partitions = pooled.partitions()
        clusters = max(partitions, key=lambda partition: partition["silhouette"])["clusters"]
        sets = {
            "clusters": pooled.representatives(clusters),
            "paper_clusters": pooled.representatives(paper_clusters),
            "topology": pooled.topology,
            "graph": pooled.graph,
        }
        return {
            "features": list(pooled.topology),
            "clusters": clusters,
            # The last two split three multiples of one feature, in an order that is arbitrary.
            "partitions": [*partitions[:-2], {}, {}],
            "score_regressions": {
                name: {
                    "alone": pooled.regression(table, pooled.score),
                    "with_length": pooled.regression(table | pooled.length, pooled.score),
                }
                for name, table in sets.items()
            },
            "graph_regressions": {
                name: pooled.regression(pooled.topology, pooled.graph[name]) for name in GRAPH_FEATURES[1:]
            },
            "pooled": pooled.summary(),
            "models": [
                {"name": model} | Sample([row for row in rows if row.model == model]).summary()
                for model in sorted({row.model for row in rows})
            ],
        }


def differences(ours: Any, expected: Any, tolerance: float, place: str = "") -> list[str]:
    """Where `ours` is not as expected. It may have further keys."""
    if isinstance(expected, dict) and isinstance(ours, dict):
        parts = [(key, ours[key], value) for key, value in expected.items()]
    elif isinstance(expected, list) and isinstance(ours, list) and len(ours) == len(expected):
        parts = list(zip(itertools.count(), ours, expected))
    else:
        numbers = isinstance(ours, float) and isinstance(expected, float)
        agree = (
            math.isclose(ours, expected, rel_tol=tolerance, abs_tol=tolerance / 1e3)
            if numbers
            else ours == expected
        )
        return [] if agree else [f"{place}: {ours} against {expected}"]
    return [found for key, *pair in parts for found in differences(*pair, tolerance, f"{place}/{key}")]
