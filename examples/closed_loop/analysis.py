"""Figures from the records of one arm's seeds."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from statistics import fmean, quantiles

from closed_loop.runs import Record

# Curves that rise by less cross by chance.
LEAST_RISE = 0.1


def mean_curve(records: Sequence[Record], measure: str = "accuracy") -> list[float]:
    columns = zip(*(record["measures"] for record in records), strict=True)
    return [fmean(measures[measure] for measures in column) for column in columns]


def peak(records: Sequence[Record], measure: str) -> float:
    """The highest value in any seed, once training has begun."""
    return max(measures[measure] for record in records for measures in record["measures"][1:])


def rollouts_to_reach(accuracy: float, records: Sequence[Record]) -> float | None:
    """Where the mean curve, drawn with straight lines, first rises to the accuracy."""
    points = zip(records[0]["rollouts"], mean_curve(records), strict=True)
    for (before, low), (after, high) in pairwise(points):
        if low < accuracy <= high:
            return before + (after - before) * (accuracy - low) / (high - low)
    return None


def speed_up(records: Sequence[Record], baseline: Sequence[Record]) -> float | None:
    """The ratio of the rollouts needed for the lower of the two final accuracies; None if one never rose."""
    accuracy = min(mean_curve(records)[-1], mean_curve(baseline)[-1])
    if accuracy < mean_curve(baseline)[0] + LEAST_RISE:
        return None
    own, theirs = rollouts_to_reach(accuracy, records), rollouts_to_reach(accuracy, baseline)
    return theirs / own if own and theirs else None


def speed_up_interval(records: Sequence[Record], baseline: Sequence[Record]) -> tuple[float, float]:
    """The middle 90% of the speed-ups when the seeds are drawn again with replacement."""
    rng = Random(0)
    draws = [rng.choices(range(len(records)), k=len(records)) for _ in range(1000)]
    ratios = [speed_up([records[i] for i in seeds], [baseline[i] for i in seeds]) or 0 for seeds in draws]
    low, *_, high = quantiles(ratios, n=20)
    return low, high
