#!/bin/sh
# Adds the reward to a verl GRPO run, with siblings as references and an advantage for each step.
# The arguments are the run's own, as for grpo.sh.
exec python3 -m libreward.verl \
  reward.custom_reward_function.path=pkg://libreward.verl \
  reward.custom_reward_function.name=compute_outcome \
  algorithm.adv_estimator=grpo \
  algorithm.norm_adv_by_std_in_grpo=false \
  "$@"
