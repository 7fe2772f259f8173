"""The functions that verl's reward workers call, one rollout at a time."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

from libreward.training import Reward, Scored, Settings
from libreward.training.reward import ABSTAIN, outcome_field, shared_reward
from libreward.training.verifier import Call

# What verl adds when the run has a reward model.
_REWARD_MODEL_KEYWORDS = ("reward_router_address", "reward_model_tokenizer")


def compute_score(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    **settings: Any,
) -> dict[str, float]:
    """`score` is outcome + weight * process reward, and `acc` the outcome alone.

    `reward_kwargs` are the keywords of `libreward.training.Settings`. The `verifier` may be a function that
    verl itself could call: the run's former `compute_score`.
    """
    return extras(score_response(data_source, solution_str, ground_truth, extra_info, settings))


def compute_outcome(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    **settings: Any,
) -> dict[str, float]:
    """The outcome alone, with no model loaded. `python -m libreward.verl` adds the rest, group by group."""
    reward, record = _verified(data_source, solution_str, ground_truth, extra_info, settings)
    if (outcome := record.get("outcome")) is None:
        [rollout] = reward.prepare([record], judge=True)
        outcome = rollout["outcome"]
    accuracy = 0.0 if outcome == ABSTAIN else float(outcome)
    return {"score": accuracy, "acc": accuracy, "libreward/abstained": float(outcome == ABSTAIN)}


def score_response(
    data_source: Any,
    response: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
    prompt: Any = None,
    steps: bool = False,
) -> Scored:
    reward, record = _verified(data_source, response, ground_truth, extra_info, settings)
    has_problem = prompt or {"problem", "question"} & {*reward.settings.fields, *(extra_info or {})}
    if not (has_problem or reward.settings.gold or reward.settings.url):
        advice = "verl passes no prompt, so echoing the problem may be rewarded: set fields.problem or gold"
        warnings.warn(advice, stacklevel=1)
    [scored] = reward.score([record | {"prompt": prompt}], steps=steps)
    return scored


def extras(scored: Scored) -> dict[str, float]:
    return {"score": scored.reward, "acc": scored.accuracy, **scored.metrics()}


def reward_for(settings: Mapping[str, Any]) -> Reward:
    ours = {name: value for name, value in settings.items() if name not in _REWARD_MODEL_KEYWORDS}
    return shared_reward(Settings.of(ours))


def gold_in_row(ground_truth: Any, extra_info: Mapping[str, Any] | None) -> dict[str, Any]:
    # Under both names, so that one `fields` serves both the rows and the dataset file as gold.
    return {"dataset_row": {**(extra_info or {}), "extra_info": extra_info}, "answer": ground_truth}


def _verified(
    data_source: Any,
    response: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
) -> tuple[Reward, dict[str, Any]]:
    """The record has an outcome if the verifier takes verl's arguments. Any other is called as elsewhere."""
    reward, record = reward_for(settings), gold_in_row(ground_truth, extra_info) | {"trace": response}
    keywords = {
        "data_source": data_source,
        "solution_str": response,
        "ground_truth": ground_truth,
        "extra_info": extra_info,
    }
    of_reward_model = {name: settings[name] for name in _REWARD_MODEL_KEYWORDS if name in settings}
    calls = [Call((), keywords | of_reward_model, {}), Call((), keywords, of_reward_model)]
    if (verifier := reward.verifier) and (call := next(filter(verifier.accepts, calls), None)):
        record["outcome"] = outcome_field(*verifier.outcomes([call]))
    return reward, record
