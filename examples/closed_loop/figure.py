"""The learning curves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from closed_loop.analysis import mean_curve
from closed_loop.arms import ARMS, Arm
from closed_loop.experiments import Findings


def _colour_of(arm: Arm) -> str:
    if not arm.rewarded:
        return "#444444"
    return "#d55e00" if arm.by_step else "#0072b2"


def draw(all_findings: Sequence[Findings], path: Path) -> None:
    """A line is the mean of an arm's seeds, and its band runs from the worst seed to the best."""
    figure = Figure(figsize=(4.8 * len(all_findings), 4), layout="constrained")
    for place, findings in enumerate(all_findings, 1):
        axes = figure.add_subplot(1, len(all_findings), place)
        for name, records in findings.records.items():
            arm, rollouts = ARMS[name], records[0]["rollouts"]
            colour = _colour_of(arm)
            axes.plot(rollouts, mean_curve(records), "--" if arm.gold else "-", color=colour, label=arm.label)
            seeds = list(zip(*(mean_curve([record]) for record in records), strict=True))
            worst, best = [min(seed) for seed in seeds], [max(seed) for seed in seeds]
            axes.fill_between(rollouts, worst, best, color=colour, alpha=0.1, linewidth=0)
        axes.set(title=findings.experiment.title, xlabel="Rollouts", ylabel="Accuracy on unseen problems")
        axes.set(xlim=(0, rollouts[-1]), ylim=(0, 1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
    figure.axes[-1].legend(loc="lower right", frameon=False, fontsize="small")
    figure.savefig(path, dpi=130)
