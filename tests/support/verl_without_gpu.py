"""Loaded through VERL_USE_EXTERNAL_MODULES: verl's `sync` trainer with no policy.

It takes one real step on scripted responses, and saves what the policy would have been trained on.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import transfer_queue
from verl.experimental.reward_loop import RewardLoopManager
from verl.trainer.ppo.v1 import PPOTrainerSync, trainer_base
from verl.workers.rollout.replica import TokenOutput


class ScriptedEngine:
    def __init__(self, responses):
        self._responses = responses
        self._counts = {}

    async def generate(self, prompt_ids, **_):
        number = self._counts[tuple(prompt_ids)] = self._counts.get(tuple(prompt_ids), -1) + 1
        return TokenOutput(token_ids=self._responses[number])


class WithoutPolicy(PPOTrainerSync):
    def init(self):
        self._init_tokenizer()
        self._init_dataloader()
        self.reward_loop_manager = RewardLoopManager(config=self.config, rm_resource_pool=None)
        # Three ranks, so that verl pads the batch.
        self.actor_rollout_wg = SimpleNamespace(_dispatch_info={"actor": [0, 1, 2]})

    def get_llm_client(self):
        traces = json.loads(Path(self.config.trainer.default_local_dir, "traces.json").read_text())
        return ScriptedEngine([self.tokenizer.encode(trace + self.tokenizer.eos_token) for trace in traces])

    def fit(self, agent_loop_manager):
        self.agent_loop_manager, self.global_steps, metrics = agent_loop_manager, 1, {}
        batch = self.step(metrics, {})
        fields = ["responses", "rm_scores", "advantages"]
        data = transfer_queue.kv_batch_get(keys=batch.keys, partition_id="train", select_fields=fields)
        rows = [
            {"key": key, **{field: data[field][place].tolist() for field in fields}}
            for place, key in enumerate(batch.keys)
        ]
        ours = {name: value for name, value in metrics.items() if name.startswith("libreward/")}
        Path(self.config.trainer.default_local_dir, "step.json").write_text(json.dumps([rows, ours]))

    def on_sample_end(self):
        pass

    def _compute_old_log_prob(self, batch, metrics):
        return batch

    def _update_actor(self, batch, metrics):
        return batch


trainer_base.TRAINER_REGISTRY["sync"] = WithoutPolicy
