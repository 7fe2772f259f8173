"""The shape of a result, for type checkers. At run time these are plain dicts."""

from typing import Any, TypedDict


class Alignment(TypedDict):
    score: float
    coverage: float


class Span(TypedDict):
    """`trace[start:end]`."""

    start: int
    end: int


class _InGroup(TypedDict, total=False):
    advantage: float


class StepReward(Span, _InGroup):
    """The share of the reward that goes to a step, and in a group the whole advantage for its tokens."""

    reward: float


class _OnRequest(_InGroup, total=False):
    step_rewards: list[StepReward]
    likely_error: Span | None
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
