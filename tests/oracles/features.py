"""The paper's Table 2, on persim and SciPy."""

from collections.abc import Sequence

import numpy as np
from persim.landscapes import PersLandscapeExact
from persim.persistent_entropy import persistent_entropy
from scipy.integrate import trapezoid
from scipy.stats import skew

from oracles.paper import betti_shape

LIFETIME_FEATURES = ["count", "total_life", "max_life", "mean_life", "entropy", "skewness"]
BETTI_FEATURES = ["betti_width", "betti_centroid", "betti_spread"]
LANDSCAPE_FEATURES = ["landscape_mean", "landscape_max", "landscape_area"]
H1_ONLY_FEATURES = ["max_birth", "max_death", "betti_peak", "betti_location"]
TABLE_2 = {
    "h0": LIFETIME_FEATURES + BETTI_FEATURES + LANDSCAPE_FEATURES,
    "h1": LIFETIME_FEATURES + H1_ONLY_FEATURES + BETTI_FEATURES + LANDSCAPE_FEATURES,
}


def first_landscape(bars: np.ndarray) -> np.ndarray:
    """The scales and the heights of its corners."""
    bars = np.unique(bars[np.isfinite(bars[:, 1])], axis=0)
    if not len(bars):
        return np.zeros((2, 1))
    # persim computes every level, and a bar within another shows only in the lower ones.
    containing = (bars[:, None, 0] >= bars[:, 0]) & (bars[:, None, 1] <= bars[:, 1])
    return np.transpose(PersLandscapeExact([bars[containing.sum(axis=1) == 1]]).critical_pairs[0])


def diagram_features(bars: np.ndarray) -> dict[str, float]:
    """Those that are defined."""
    finite = bars[np.isfinite(bars[:, 1])]
    if not len(finite):
        return {"count": len(bars)}
    lives = finite[:, 1] - finite[:, 0]
    scales, heights = first_landscape(bars)
    return betti_shape(bars) | {
        "count": len(bars),
        "total_life": lives.sum(),
        "max_life": lives.max(),
        "mean_life": lives.sum() / len(bars),
        "entropy": persistent_entropy(finite)[0],
        "skewness": skew(lives) if np.ptp(lives) else 0,
        "max_birth": finite[:, 0].max(),
        "max_death": finite[:, 1].max(),
        "landscape_mean": heights.mean(),
        "landscape_max": heights.max(),
        "landscape_area": trapezoid(heights, scales),
    }


def table_2(h0_and_h1: Sequence[np.ndarray]) -> dict[str, float]:
    """All 28 features; 0 where a diagram leaves one undefined."""
    found = dict(zip(TABLE_2, map(diagram_features, h0_and_h1), strict=True))
    return {f"{h}_{name}": float(found[h].get(name, 0)) for h, names in TABLE_2.items() for name in names}
