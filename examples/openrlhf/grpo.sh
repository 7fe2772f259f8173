#!/bin/sh
# Adds the reward to an OpenRLHF run. The arguments are the run's own.
#
#   reward serve --gold examples/problems.jsonl &
#   examples/openrlhf/grpo.sh --data.prompt_dataset examples/problems.jsonl --data.input_key problem ...
#
# To score inside the run instead, set REWARD to the path of reward_func.py.
# Unlike group_norm, dr_grpo keeps the weight in groups whose outcomes tie.
# OpenRLHF picks its best checkpoint by the whole reward. To let it pick by accuracy, give the validation set
# labels such as {"answer": "10", "validation": true}, and add --ckpt.best_metric_key "".
exec python3 -m openrlhf.cli.train_ppo_ray \
  --reward.remote_url "${REWARD:-http://127.0.0.1:8000/get_reward}" \
  --data.label_key answer \
  --algo.advantage.estimator dr_grpo \
  --ckpt.best_metric_key none \
  "$@"
