"""Siblings and step advantages in verl's trainer, which is the one place that sees whole groups."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
import transfer_queue
from tensordict import TensorDict
from verl.trainer.ppo.v1 import PPOTrainer

from libreward.adapters import dense
from libreward.adapters.verl.reward import gold_in_row, reward_for
from libreward.training import Scored
from libreward.training.reward import ABSTAIN
from libreward.training.scored import mean_metrics

_FIELDS = ["uid", "responses", "rm_scores", "raw_prompt", "reward_model", "extra_info", "extra_fields"]


def wants_step_advantages(config: Any) -> bool:
    return bool(config.get("step_advantages", True))


def with_groups(trainer: type[Any]) -> type[Any]:
    """Any of verl's trainers, such as `sync`, with the process reward added."""
    return type(trainer.__name__, (_Groups, trainer), {})


class _Groups(PPOTrainer):
    def _compute_advantage(self, batch: Any, metrics: dict[str, Any]) -> Any:
        """Adds to verl's scores and then to its advantages, so that its own penalties keep their part."""
        keys, partition = _scored_keys(batch), batch.partition_id
        rows = _get(keys, partition, _FIELDS)
        responses = [row["responses"].tolist() for row in rows]
        scored = self._score_groups(rows, responses)
        metrics.update(mean_metrics(scored))

        scores = [row["rm_scores"].clone() for row in rows]
        for score, one in zip(scores, scored, strict=True):
            score[-1] += one.reward - one.accuracy
        _put(keys, partition, "rm_scores", scores)
        batch = super()._compute_advantage(batch, metrics)

        if wants_step_advantages(self.config):
            rows = _get(keys, partition, ["advantages", "response_mask"])
            advantages = [
                row["advantages"]
                + row["response_mask"] * torch.tensor(dense.token_offsets(self.tokenizer, ids, one.result))
                for row, ids, one in zip(rows, responses, scored, strict=True)
            ]
            _put(keys, partition, "advantages", advantages)
        return batch

    def _score_groups(self, rows: Sequence[dict[str, Any]], responses: Sequence[list[int]]) -> list[Scored]:
        reward = reward_for(self.config.reward.custom_reward_function.get("reward_kwargs", {}))
        records = []
        for row, ids in zip(rows, responses, strict=True):
            verdict = row["extra_fields"]["reward_extra_info"]
            records.append(
                gold_in_row(row["reward_model"]["ground_truth"], row["extra_info"])
                | {
                    "prompt": row["raw_prompt"],
                    "trace": dense.decode(self.tokenizer, ids),
                    "group": row["uid"],
                    "outcome": ABSTAIN if verdict.get("libreward/abstained") else verdict["acc"],
                }
            )
        return reward.score(records, steps=True)


def _scored_keys(batch: Any) -> list[str]:
    """A key is UID_SESSION_INDEX. verl scores the last output of each session, and pads with others."""
    last: dict[str, int] = {}
    for key, tag in zip(batch.keys, batch.tags, strict=True):
        session, _, index = key.rpartition("_")
        if not tag.get("is_padding"):
            last[session] = max(last.get(session, 0), int(index))
    return [f"{session}_{index}" for session, index in last.items()]


def _get(keys: list[str], partition: str, fields: list[str]) -> list[dict[str, Any]]:
    data = transfer_queue.kv_batch_get(keys=keys, partition_id=partition, select_fields=fields)
    return [
        dict(zip(fields, row, strict=True)) for row in zip(*(data[field] for field in fields), strict=True)
    ]


def _put(keys: list[str], partition: str, field: str, rows: list[torch.Tensor]) -> None:
    values = TensorDict(
        {field: torch.nested.as_nested_tensor(rows, layout=torch.jagged)}, batch_size=len(keys)
    )
    transfer_queue.kv_batch_put(keys=keys, partition_id=partition, fields=values)
