#!/bin/sh
# Adds the reward to a verl GRPO run, one rollout at a time. The arguments are the run's own.
#
#   examples/verl/grpo.sh data.train_files=train.parquet actor_rollout_ref.model.path=... \
#     +reward.custom_reward_function.reward_kwargs.url=http://HOST:8000
#
# Without the division by the group's deviation, the weight holds in groups whose outcomes tie.
exec python3 -m libreward.verl \
  reward.custom_reward_function.path=pkg://libreward.verl \
  algorithm.adv_estimator=grpo \
  algorithm.norm_adv_by_std_in_grpo=false \
  "$@"
