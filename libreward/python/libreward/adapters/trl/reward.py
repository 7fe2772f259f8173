"""The reward for TRL's GRPOTrainer and RLOOTrainer."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from typing import Any

from libreward.adapters.trl import ranks
from libreward.binding import json_lines
from libreward.errors import ConfigError
from libreward.training import Reward, Scored, Settings
from libreward.training.reward import rows_to_check
from libreward.training.scored import Fields, mean_metrics

_NOT_COLUMNS = ("completion_ids", "environments")


class ProcessReward:
    """An item of `reward_funcs`. Takes the keywords of `libreward.training.Settings`.

    It gives the process reward alone, for `reward_weights` to weigh against the run's other rewards. With
    `outcome=True` or a `verifier`, it gives outcome + weight * process reward and needs no other. The right
    completions of a prompt are references for the others, unless `siblings` is false.
    """

    def __init__(
        self, *, outcome: bool = False, siblings: bool = True, name: str = "process_reward", **settings: Any
    ) -> None:
        self.__name__ = name  # What TRL logs it as.
        self.siblings = siblings
        self._reward = Reward(Settings.of(settings))
        self._judge = outcome or self._reward.settings.verifier is not None
        if self._reward.settings.weight is not None and not self._judge:
            raise ConfigError("`weight` needs outcome=True; without it, set the trainer's `reward_weights`")

    def __call__(self, prompts: Sequence[Any], completions: Sequence[Any], **others: Any) -> list[Any]:
        """None for a completion on which the verifier abstains."""
        return rewards_of(self.score(prompts, completions, others, steps=False))

    def check(self, dataset: Any) -> None:
        """Raises if the settings do not fit the training set. A dataset that streams is not read."""
        if isinstance(dataset, Sized) and (rows := rows_to_check(dataset)):
            records = [{"dataset_row": row} for row in rows]
            self._reward.check(records, judge=self._judge, fields=self._fields(rows[0]))

    def score(
        self, prompts: Sequence[Any], completions: Sequence[Any], others: Mapping[str, Any], steps: bool
    ) -> list[Scored]:
        """`others` are the further keywords that TRL gives a reward function."""
        log_metric: Callable[[str, float], None] | None = others.get("log_metric")
        # The first batch may be for validation, so only the trainer's own dataset can show a mistake.
        if not self._reward.is_checked:
            self.check(getattr(getattr(log_metric, "__self__", None), "train_dataset", None))
        columns = {
            name: values
            for name, values in others.items()
            if isinstance(values, list | tuple) and name not in _NOT_COLUMNS
        }
        fields, records = self._fields(columns), []
        for index, (prompt, completion) in enumerate(zip(prompts, completions, strict=True)):
            row = {name: values[index] for name, values in columns.items()}
            group = _group_label(prompt, row, fields) if self.siblings else None
            records.append({"dataset_row": row, "prompt": prompt, "trace": completion or "", "group": group})
        # Only a trainer calls on all its ranks in step.
        if self.siblings and "trainer_state" in others and ranks.count() > 1:
            rollouts = self._reward.prepare(records, judge=self._judge, fields=fields)
            scored = ranks.score_whole_groups(
                rollouts, lambda some: self._reward.score(some, judge=self._judge, steps=steps, fields={})
            )
        else:
            scored = self._reward.score(records, judge=self._judge, steps=steps, fields=fields)
        if log_metric is not None:
            for name, mean in mean_metrics(scored, with_accuracy=self._judge).items():
                log_metric(name, mean)
        return scored

    def _fields(self, columns: Collection[str]) -> Fields:
        """In TRL's datasets and its own rewards, `solution` is the answer."""
        settings = self._reward.settings
        is_free = "solution" not in settings.fields.values() and settings.gold is None
        if is_free and "solution" in columns and "answer" not in columns:
            return {"answer": "solution", **settings.fields}
        return settings.fields


def rewards_of(scored: Sequence[Scored]) -> list[Any]:
    return [None if one.abstained else one.reward for one in scored]


def _group_label(prompt: Any, row: Mapping[str, Any], fields: Fields) -> str:
    """TRL passes none. The prompt is not enough, since one text may go with different pictures."""
    sources = [fields.get(name) or name for name in ("id", "problem", "solutions", "answer")]
    gold = [row.get(source, row.get(source.partition(".")[0])) for source in sources]
    return hashlib.sha256(json_lines.encode({"prompt": prompt, "gold": gold})).hexdigest()[:16]
