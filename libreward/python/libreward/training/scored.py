"""What goes to a backend and what comes back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from libreward.binding.results import Result

# As reward_preparer_prepare_json takes it.
Request = Mapping[str, Any]


class Scored(NamedTuple):
    result: Result
    outcome: float | None

    @property
    def reward(self) -> float:
        return self.result["reward"]

    @property
    def accuracy(self) -> float:
        return float(bool(self.outcome))

    def metrics(self) -> dict[str, float]:
        """Every number of the result. The names depend on the config alone."""
        numbers: dict[str, Any] = {}
        for key, value in self.result.items():
            if isinstance(value, Mapping):
                numbers |= {f"{key}/{name}": number for name, number in value.items()}
            elif key not in ("id", "reward", "step_rewards"):
                numbers[key] = value
        return {f"libreward/{name}": float(n) for name, n in numbers.items() if isinstance(n, int | float)}


class Backend(Protocol):
    def prepare(self, requests: Sequence[Request]) -> list[dict[str, Any]]:
        """Each as a rollout, with its bare trace and its gold."""

    def score(self, requests: Sequence[Request], judge: bool, steps: bool) -> list[Scored]:
        """With `judge`, a request without an outcome gets one, and the reward includes it."""
