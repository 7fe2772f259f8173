"""A rollout's alignment, as in the paper's Figure 5, its persistence diagram and its step rewards."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from libreward.commands.report.drawing import BLUE, DIMENSION_COLOURS, GREY, ORANGE, as_image


@as_image
def alignment(details: Mapping[str, Any], width: float) -> Figure:
    table = np.transpose(details["similarities"])
    gold_steps, steps = table.shape
    figure = Figure((width, 2.9))
    axes = figure.add_subplot(xlabel="step of the trace", ylabel="step of the reference")
    extent = (0.5, steps + 0.5, gold_steps + 0.5, 0.5)
    image = axes.imshow(
        table, cmap="Blues", vmin=0, vmax=1, aspect="auto", extent=extent, interpolation="none"
    )
    path = [[pair[key] + 1 for pair in details["pairs"]] for key in ("step", "gold_step")]
    axes.plot(*path, "o-", color=ORANGE, markersize=4, markeredgecolor="white", markeredgewidth=0.6)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.colorbar(image, label="cosine similarity", pad=0.015)
    return figure


@as_image
def persistence_diagram(details: Mapping[str, Any]) -> Figure:
    bars = {dimension: np.array(details[dimension], float).reshape(-1, 2) for dimension in DIMENSION_COLOURS}
    top = 1.1 * max(np.nanmax(ends, initial=1) for ends in bars.values())
    figure = Figure((3.6, 2.9))
    axes = figure.add_subplot(xlabel="birth", ylabel="death", xlim=(-0.04, top), ylim=(0, top * 1.05))
    axes.plot([0, top], [0, top], color=GREY, linewidth=0.8)
    axes.axhline(top, color=GREY, linewidth=0.8, linestyle=":")
    axes.annotate(
        "never dies", (top / 2, top), xytext=(0, -10), textcoords="offset points", ha="center", color=GREY
    )
    for dimension, meaning in (("h0", "components"), ("h1", "loops")):
        births, deaths = np.nan_to_num(bars[dimension], nan=top).T
        label = f"{dimension.upper()}, {meaning}: {len(births):,}"
        axes.plot(
            births, deaths, ".", color=DIMENSION_COLOURS[dimension], alpha=0.6, markersize=5, label=label
        )
    axes.legend(loc="lower right", handletextpad=0, borderaxespad=0)
    return figure


@as_image
def reward_so_far(results: Mapping[str, Mapping[str, Any]]) -> Figure:
    """`results` are by their letters."""
    figure = Figure((5.6, 2.5))
    axes = figure.add_subplot(xlabel="step", ylabel="reward so far")
    for (letter, result), colour in zip(results.items(), (BLUE, ORANGE), strict=False):
        totals = np.cumsum([0, *(step["reward"] for step in result["step_rewards"])])
        axes.plot(totals, drawstyle="steps-post", color=colour, label=letter)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(results) > 1:
        axes.legend()
    return figure
