"""`python -m libreward.verl`: verl's main_ppo, with a check at start-up and, on request, groups.

verl logs an exception in a reward and trains on without that rollout, so mistakes must be found before.
"""

from __future__ import annotations

import sys
from typing import Any

import datasets
import hydra
import ray
from verl.trainer import main_ppo
from verl.trainer.ppo.v1 import trainer_base
from verl.utils.fs import copy_to_local

from libreward.adapters.verl.groups import wants_step_advantages, with_groups
from libreward.adapters.verl.reward import compute_outcome, gold_in_row, reward_for
from libreward.binding.scorer import Scorer
from libreward.errors import ConfigError, RewardError
from libreward.training.reward import rows_to_check


@ray.remote
class GroupTaskRunner(main_ppo.TaskRunnerV1.__ray_actor_class__):
    def run(self, config: Any) -> None:
        # Under the mode's own name, since verl's trainers compare that name with "sync".
        mode = config.trainer.v1.trainer_mode
        trainer_base.TRAINER_REGISTRY[mode] = with_groups(trainer_base.get_trainer_cls(mode))
        super().run(config)


def uses_groups(config: Any) -> bool:
    return bool(config.reward.custom_reward_function.name == compute_outcome.__name__)


def check(config: Any) -> None:
    function, algorithm = config.reward.custom_reward_function, config.algorithm
    if function.path != "pkg://libreward.verl":
        raise ConfigError(
            "set reward.custom_reward_function.path=pkg://libreward.verl; the run's former reward function "
            "goes in its reward_kwargs, as the `verifier`"
        )
    if not config.trainer.use_v1:
        raise ConfigError("this command needs trainer.use_v1=true")
    divides = algorithm.adv_estimator != "grpo" or algorithm.norm_adv_by_std_in_grpo
    if uses_groups(config) and wants_step_advantages(config) and divides:
        raise ConfigError(
            "step advantages need algorithm.adv_estimator=grpo and algorithm.norm_adv_by_std_in_grpo=false; "
            "+step_advantages=false goes without them"
        )
    reward = reward_for(function.get("reward_kwargs", {}))
    # In verl's workers `auto` means the CPU. A GPU that is named may be on another machine than this one.
    if reward.settings.url is None and reward.settings.device in ("auto", "cpu"):
        Scorer(reward.settings.config, "cpu", weight=reward.settings.weight)
    records = []
    for row in _training_rows(config):
        record = gold_in_row((row.get("reward_model") or {}).get("ground_truth"), row.get("extra_info"))
        records.append(record | {"prompt": row.get(config.data.prompt_key) if uses_groups(config) else None})
    reward.check(records)


def _training_rows(config: Any) -> list[dict[str, Any]]:
    if config.data.custom_cls.path:  # It may make other rows of its files.
        return []
    files, rows = config.data.train_files, []
    for file in map(copy_to_local, [files] if isinstance(files, str) else files):
        read = datasets.Dataset.from_parquet if file.endswith(".parquet") else datasets.Dataset.from_json
        rows += rows_to_check(read(file))
    return rows_to_check(rows)


@hydra.main(config_path="pkg://verl.trainer.config", config_name="ppo_trainer", version_base=None)
def main(config: Any) -> None:
    try:
        check(config)
    except (RewardError, OSError) as error:
        sys.exit(f"libreward: {error}")
    main_ppo.auto_set_device(config)
    main_ppo.validate_config(config, main_ppo.need_reference_policy(config), main_ppo.need_critic(config))
    main_ppo.run_ppo(config, GroupTaskRunner if uses_groups(config) else main_ppo.TaskRunnerV1)
