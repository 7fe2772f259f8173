"""Groups for slime: --custom-reward-post-process-path libreward.slime.group_advantages"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from libreward.errors import InputError
from libreward.training import Settings
from libreward.training.protocols import gold_in_label
from libreward.training.reward import outcome_field, rows_to_check, shared_reward
from libreward.training.scored import mean_metrics
from libreward.training.verifier import outcome_of

# For these slime expects rewards less their group's mean. The others find a baseline of their own.
_GROUP_ESTIMATORS = ("grpo", "gspo", "cispo", "reinforce_plus_plus_baseline")


def group_advantages(args: Any, samples: Sequence[Any]) -> tuple[list[float], list[float]]:
    """The outcomes, which slime reports as accuracy, and the advantages, which it trains on.

    The run's own reward gives the outcome, unless there is a `verifier`. The settings are under the key
    `libreward` in the file that --custom-config-path names.
    """
    reward = shared_reward(Settings.of(getattr(args, "libreward", None) or {}))
    _check_responses(samples)
    records = []
    for sample, group in zip(samples, _groups(samples), strict=True):
        record = gold_in_label(sample.label)
        record["dataset_row"] = {**(sample.metadata or {}), **record["dataset_row"]}
        record |= {"prompt": sample.prompt, "response": sample.response, "group": group}
        if reward.verifier is None:
            record["outcome"] = outcome_field(_outcome(args, sample))
        records.append(record)
    if not reward.is_checked:  # slime calls this hook on training batches alone.
        reward.check(rows_to_check(records), judge=False)
    scored = reward.score(records)
    logging.getLogger("libreward").info("%s", mean_metrics(scored))
    outcomes = [one.accuracy for one in scored]
    if args.advantage_estimator in _GROUP_ESTIMATORS and args.rewards_normalization:
        return outcomes, [one.result.get("advantage", 0.0) for one in scored]
    return outcomes, [one.reward for one in scored]


def _check_responses(samples: Sequence[Any]) -> None:
    """slime trains on tokens alone, so a custom generator may leave the text out."""
    # One token may be the end of the text, which leaves nothing when special tokens are skipped.
    has_tokens = any(sample.response_length > 1 and not sample.remove_sample for sample in samples)
    if has_tokens and not any(sample.response for sample in samples):
        raise InputError("no sample has a `response`: the run's generate function must set it to the text")


def _groups(samples: Sequence[Any]) -> list[int | None]:
    """slime itself groups by position, so a custom generator may leave `group_index` out."""
    numbers: dict[object, int] = {}
    groups: list[int | None] = []
    for sample in samples:
        if sample.remove_sample and not sample.prompt:  # Padding.
            groups.append(None)
            continue
        if sample.group_index is None and not sample.prompt:
            raise InputError("a sample has neither `group_index` nor `prompt`, so its group is unknown")
        key = repr((sample.prompt, sample.label)) if sample.group_index is None else sample.group_index
        groups.append(numbers.setdefault(key, len(numbers)))
    return groups


def _outcome(args: Any, sample: Any) -> float | None:
    if sample.reward is None:  # slime does not ask for the reward of an aborted sample.
        return None
    has_accuracy = isinstance(sample.reward, dict) and "acc" in sample.reward
    try:
        return outcome_of(sample.reward if has_accuracy else sample.get_reward_value(args))
    except InputError:
        raise InputError(
            "the run's reward is the outcome, so it must be from 0 to 1, or -1, not "
            f"{sample.reward!r:.200}: return a dict with the outcome as `acc`, or set a `verifier`"
        ) from None
