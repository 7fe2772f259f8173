"""Groups for slime: --custom-reward-post-process-path libreward.slime.group_advantages"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from libreward.training import Settings
from libreward.training.protocols import gold_in_label
from libreward.training.reward import outcome_field, rows_to_check, shared_reward
from libreward.training.scored import mean_metrics
from libreward.training.verifier import outcome_of


def group_advantages(args: Any, samples: Sequence[Any]) -> tuple[list[float], list[float]]:
    """The outcomes, which slime reports as accuracy, and the advantages, which it trains on.

    The run's own reward gives the outcome, unless there is a `verifier`. The settings are under the key
    `libreward` in the file that --custom-config-path names.
    """
    reward = shared_reward(Settings.of(getattr(args, "libreward", None) or {}))
    records = []
    for sample in samples:
        record = gold_in_label(sample.label)
        record["dataset_row"] = {**(sample.metadata or {}), **record["dataset_row"]}
        record |= {"prompt": sample.prompt, "response": sample.response, "group": sample.group_index}
        if reward.verifier is None:
            record["outcome"] = outcome_field(outcome_of(_verdict(args, sample)))
        records.append(record)
    if not reward.is_checked:  # slime calls this hook on training batches alone.
        reward.check(rows_to_check(records), judge=False)
    scored = reward.score(records)
    logging.getLogger("libreward").info("%s", mean_metrics(scored))
    return [one.accuracy for one in scored], [one.result.get("advantage", 0.0) for one in scored]


def _verdict(args: Any, sample: Any) -> Any:
    has_accuracy = isinstance(sample.reward, dict) and "acc" in sample.reward
    return sample.reward if has_accuracy else sample.get_reward_value(args)
