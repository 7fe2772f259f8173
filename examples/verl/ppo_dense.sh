#!/bin/sh
# Adds dense rewards to a verl PPO run. The arguments are the run's own, as for grpo.sh.
#
# At a discount of 1, extra steps farm nothing. With lam=1 too, where a reward lies would matter little.
exec python3 -m libreward.verl \
  reward.custom_reward_function.path=pkg://libreward.verl \
  actor_rollout_ref.rollout.agent.agent_loop_config_path="$(realpath "$(dirname "$0")")/dense_agent.yaml" \
  actor_rollout_ref.rollout.agent.default_agent_loop=libreward_dense \
  algorithm.adv_estimator=gae \
  algorithm.gamma=1 \
  algorithm.lam=0.95 \
  "$@"
