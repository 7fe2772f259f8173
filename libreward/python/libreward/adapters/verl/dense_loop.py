"""Dense rewards for verl's PPO, whose own reward path has room for one number only."""

from __future__ import annotations

import asyncio
from typing import Any

import torch
from verl.experimental.agent_loop.agent_loop import AgentLoopOutput
from verl.experimental.agent_loop.single_turn_agent_loop import SingleTurnAgentLoop

from libreward.adapters import dense
from libreward.adapters.verl.reward import extras, score_response
from libreward.errors import ConfigError


class DenseOutput(AgentLoopOutput):
    token_rewards: list[float]

    def as_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = super().as_dict()
        fields["rm_scores"] = torch.tensor(fields.pop("token_rewards"), dtype=torch.float32)
        return fields


class DenseAgentLoop(SingleTurnAgentLoop):
    """verl's single-turn loop, which also scores its rollout, with the `reward_kwargs` of `compute_score`."""

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> DenseOutput:
        if not self.config.trainer.use_v1:
            raise ConfigError("dense rewards need trainer.use_v1=true: the older trainer would drop them")
        return await asyncio.to_thread(self._with_rewards, await super().run(sampling_params, **row), row)

    def _with_rewards(self, output: AgentLoopOutput, row: dict[str, Any]) -> DenseOutput:
        scored = score_response(
            row["data_source"],
            dense.decode(self.tokenizer, output.response_ids),
            row["reward_model"]["ground_truth"],
            row.get("extra_info"),
            self.config.reward.custom_reward_function.get("reward_kwargs", {}),
            prompt=row["raw_prompt"],
            steps=True,
        )
        rewards = dense.token_rewards(
            self.tokenizer, output.response_ids, scored.result, output.response_mask
        )
        fields = {name: getattr(output, name) for name in output.model_fields_set}
        fields["extra_fields"] = output.extra_fields | {"reward_extra_info": extras(scored)}
        return DenseOutput(**fields | {"reward_score": scored.reward, "token_rewards": rewards})
