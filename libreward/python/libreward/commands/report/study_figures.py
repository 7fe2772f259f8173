"""The paper's Figures 1 to 4 and 6."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from libreward.commands.report.drawing import BLUE, DIMENSION_COLOURS, GREY, ORANGE, as_image


@as_image
def correlations(
    matrix: Sequence[Sequence[float]], features: Sequence[str], clusters: list[list[str]]
) -> Figure:
    """Features are in the order of their clusters."""
    names = [name for members in clusters for name in members]
    order = [features.index(name) for name in names]
    figure = Figure((6.4, 5.6))
    axes = figure.add_subplot()
    image = axes.imshow(
        np.array(matrix)[np.ix_(order, order)], cmap="RdBu_r", vmin=-1, vmax=1, interpolation="none"
    )
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=7.5)
    axes.set_yticks(range(len(names)), names, fontsize=7.5)
    figure.colorbar(image, label="correlation", shrink=0.7)
    return figure


@as_image
def silhouettes(partitions: Sequence[Mapping[str, Any]], chosen: int, in_paper: int) -> Figure:
    figure = Figure((6.4, 3))
    axes = figure.add_subplot(xlabel="clusters", ylabel="silhouette")
    counts = [len(partition["clusters"]) for partition in partitions]
    axes.plot(counts, [partition["silhouette"] for partition in partitions], ".-", color=BLUE)
    axes.axvline(chosen, color=ORANGE, label=f"highest: {chosen}")
    axes.axvline(in_paper, color=GREY, linestyle="--", label=f"the paper's: {in_paper}")
    axes.legend()
    return figure


@as_image
def profile(curves: Mapping[str, Any]) -> Figure:
    """H0 and H1 get panels of their own, since they differ in height by a factor of ten or more."""
    figure = Figure((12, 2.6))
    titles = {"betti": "Betti curve", "landscape": "first landscape"}
    panels = [(kind, dimension) for kind in titles for dimension in DIMENSION_COLOURS]
    for axes, (kind, dimension) in zip(figure.subplots(1, len(panels), sharex=True), panels, strict=True):
        axes.set(title=f"{dimension.upper()} {titles[kind]}", xlabel="cosine distance")
        _mean_curve(axes, curves[kind][dimension], curves["spacing"], DIMENSION_COLOURS[dimension])
    return figure


def _mean_curve(axes: Axes, curve: Mapping[str, Any], spacing: float, colour: str) -> None:
    mean, deviation = np.array(curve["mean"]), np.array(curve["deviation"])
    distances = np.arange(len(mean)) * spacing
    axes.fill_between(distances, mean - deviation, mean + deviation, color=colour, alpha=0.18, linewidth=0)
    axes.plot(distances, mean, color=colour)
    for name, style in (("peak", "--"), ("centroid", ":")):
        axes.axvline(curve[name], color=GREY, linestyle=style, label=f"{name} {curve[name]:.2f}")
    axes.set_ylim(bottom=0)
    axes.legend(loc="upper right", fontsize=8, handlelength=1.4)
