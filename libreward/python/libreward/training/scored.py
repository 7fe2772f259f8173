"""What goes to a backend and what comes back."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple, Protocol

from libreward.binding.results import Result

# What `Scorer.score` takes, with perhaps a `dataset_row` that holds the gold.
Record = Mapping[str, Any]
# Where records keep our fields.
Fields = Mapping[str, str]


class Scored(NamedTuple):
    result: Result
    outcome: float | None
    abstained: bool = False

    @property
    def reward(self) -> float:
        return self.result["reward"]

    @property
    def accuracy(self) -> float:
        return float(self.outcome or 0)

    def metrics(self) -> dict[str, float]:
        """Every number of the result. The names depend on the config alone."""
        numbers: dict[str, Any] = {"abstained": self.abstained}
        for key, value in self.result.items():
            if key in ("id", "reward", "advantage", "step_rewards", "likely_error"):
                continue
            if isinstance(value, Mapping):
                numbers |= {f"{key}/{name}": number for name, number in value.items()}
            else:
                numbers[key] = value
        return {f"libreward/{name}": float(n) for name, n in numbers.items() if isinstance(n, int | float)}


def mean_metrics(scored: Sequence[Scored], with_accuracy: bool = True) -> dict[str, float]:
    rows = [one.metrics() | ({"libreward/acc": one.accuracy} if with_accuracy else {}) for one in scored]
    return {name: fmean(row[name] for row in rows if name in row) for name in next(iter(rows), ())}


class Backend(Protocol):
    """With `judge`, a record without an outcome gets one."""

    def check(self, records: Sequence[Record], fields: Fields, judge: bool) -> None:
        """Raises InputError if these records of the training set show a mistake in the set-up."""

    def prepare(self, records: Sequence[Record], fields: Fields, judge: bool) -> list[dict[str, Any]]:
        """Each as a rollout, with its bare trace and its gold."""

    def score(
        self,
        records: Sequence[Record],
        fields: Fields,
        judge: bool,
        steps: bool,
        cancel: threading.Event | None,
    ) -> list[Scored]: ...
