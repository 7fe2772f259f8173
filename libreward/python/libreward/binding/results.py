"""The shape of a result, for type checkers. At run time these are plain dicts."""

from typing import Any, TypedDict


class Alignment(TypedDict):
    score: float
    coverage: float


class StepReward(TypedDict):
    """The share of the reward that goes to `trace[start:end]`."""

    start: int
    end: int
    reward: float


class _OnRequest(TypedDict, total=False):
    step_rewards: list[StepReward]
    details: dict[str, Any]


class Result(_OnRequest):
    """Under one config, every result has the same keys."""

    id: Any
    reward: float
    process_reward: float
    steps: int
    alignment: Alignment
    features: dict[str, float]
    terms: dict[str, float]
    flags: dict[str, bool]
