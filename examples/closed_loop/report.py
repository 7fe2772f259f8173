"""The findings of an experiment as Markdown tables."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from closed_loop.analysis import mean_curve, peak, speed_up, speed_up_interval
from closed_loop.arms import ARMS
from closed_loop.experiments import Findings
from closed_loop.runs import Record


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _final_accuracy(records: Sequence[Record]) -> str:
    finals = [record["measures"][-1]["accuracy"] for record in records]
    return f"{fmean(finals):.2f}" + (f" ({min(finals):.2f} to {max(finals):.2f})" if len(finals) > 1 else "")


def _speed_up(records: Sequence[Record], baseline: Sequence[Record]) -> str:
    ratio = speed_up(records, baseline)
    if ratio is None or records is baseline or len(records) == 1:
        return ""
    low, high = speed_up_interval(records, baseline)
    return f"{ratio:.2f} ({low:.2f} to {high:.2f})"


def report(findings: Findings) -> str:
    baseline = findings.records["outcome"]
    arms = {ARMS[arm].label: records for arm, records in findings.records.items()}
    habits = [name for name in baseline[0]["measures"][0] if name != "accuracy"]

    def shares(records: Sequence[Record]) -> list[str]:
        return [f"{mean_curve(records, habit)[-1]:.0%} ({peak(records, habit):.0%})" for habit in habits]

    tuning = ", ".join(f"{accuracy:.3f} at {rate:g}" for rate, accuracy in findings.tuning.items())
    return "\n\n".join(
        [
            f"## {findings.experiment.title}",
            f"Tuning gave {tuning}. Each arm had {len(baseline)} x {baseline[0]['rollouts'][-1]:,} rollouts "
            f"at {findings.learning_rate:g}, from an accuracy of {mean_curve(baseline)[0]:.2f}.",
            _table(
                ["Arm", "Final accuracy", "Times fewer rollouts"],
                ([label, _final_accuracy(one), _speed_up(one, baseline)] for label, one in arms.items()),
            ),
            _table(
                ["Share of samples at the end (and at most)", *map(str.capitalize, habits)],
                [["At the start", *(f"{mean_curve(baseline, habit)[0]:.0%}" for habit in habits)]]
                + [[label, *shares(records)] for label, records in arms.items()],
            ),
        ]
    )
