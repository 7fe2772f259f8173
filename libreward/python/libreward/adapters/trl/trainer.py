"""GRPO in which each token is trained on the advantage of its step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from trl import GRPOTrainer

from libreward.adapters import dense
from libreward.adapters.trl.reward import ProcessReward, rewards_of
from libreward.errors import ConfigError


class StepGRPOTrainer(GRPOTrainer):
    """A GRPOTrainer, with the same arguments. One of its `reward_funcs` must be a ProcessReward."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        functions: list[Any] = list(self.reward_funcs)  # type: ignore[has-type]
        places = [place for place, function in enumerate(functions) if isinstance(function, ProcessReward)]
        if len(places) != 1 or not functions[places[0]].siblings:
            raise ConfigError("step advantages need one ProcessReward, with siblings, among `reward_funcs`")
        aggregation = getattr(self.args, "multi_objective_aggregation", "sum_then_normalize")
        if self.scale_rewards != "none" or aggregation != "sum_then_normalize":
            raise ConfigError(
                "step advantages are in the reward's own units: set scale_rewards=False, and leave "
                "multi_objective_aggregation at its default"
            )
        if hasattr(self, "liger_grpo_loss"):  # In older releases. It takes one advantage for a rollout.
            raise ConfigError("step advantages need use_liger_kernel=False")
        [place] = places
        functions[place].check(self.train_dataset)
        tokenizer = getattr(self.processing_class, "tokenizer", self.processing_class)
        functions[place] = self._step_reward = _StepReward(functions[place], tokenizer)
        self._step_weight = float(self.reward_weights[place])
        self.reward_funcs = functions

    def _generate_and_score_completions(self, inputs: Any) -> dict[str, Any]:
        """Adds to TRL's advantage, so that the run's other rewards keep their part in it."""
        batch: dict[str, Any] = super()._generate_and_score_completions(inputs)
        offsets = torch.zeros(batch["completion_ids"].shape)
        for row, values in zip(offsets, self._step_reward.offsets, strict=True):
            row[: len(values)] = torch.tensor(values)
        whole = batch["advantages"]
        batch["advantages"] = whole[:, None] + self._step_weight * offsets.to(whole)
        return batch


class _StepReward:
    """Scores the text of the tokens, where TRL would pass messages, so that steps can be traced to tokens."""

    def __init__(self, reward: ProcessReward, tokenizer: Any) -> None:
        self._reward = reward
        self._tokenizer = tokenizer
        self.offsets: list[list[float]] = []

    def __call__(
        self, prompts: Sequence[Any], completions: Any, completion_ids: Sequence[list[int]], **others: Any
    ) -> list[Any]:
        traces = [dense.decode(self._tokenizer, ids) for ids in completion_ids]
        scored = self._reward.score(prompts, traces, others, steps=True)
        self.offsets = [
            dense.token_offsets(self._tokenizer, ids, one.result)
            for ids, one in zip(completion_ids, scored, strict=True)
        ]
        return rewards_of(scored)
