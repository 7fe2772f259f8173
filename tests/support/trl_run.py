"""Real TRL trainers on the tiny policy. As a program, it is one of two ranks: FOLDER RANK."""

import json
import os
import sys
from pathlib import Path

import torch
from datasets import Dataset
from libreward.trl import ProcessReward, StepGRPOTrainer
from trl import GRPOConfig, GRPOTrainer

from support.serving import APPLES, tiny_config

DATASET = Dataset.from_list([{"prompt": APPLES["problem"], "answer": "10"}] * 8)


def config(folder, kind=GRPOConfig, **changes):
    settings = {
        "num_generations": 8,
        "per_device_train_batch_size": 8,
        "max_completion_length": 6,
        "max_steps": 2,
        "learning_rate": 1e-3,
        "beta": 0,
        "logging_steps": 1,
        "use_cpu": True,
        "bf16": False,
        "gradient_checkpointing": False,
        "save_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
    }
    return kind(str(folder), **settings | ({"scale_rewards": False} if kind is GRPOConfig else {}) | changes)


def train(trainer):
    """For each step, the ids of each completion and the advantages that the loss got for it."""
    steps, compute_loss = [], trainer.compute_loss

    def noting(model, inputs, **options):
        rows = zip(inputs["completion_ids"], inputs["completion_mask"], inputs["advantages"], strict=True)
        steps.append([(ids[mask > 0].tolist(), advantages.tolist()) for ids, mask, advantages in rows])
        return compute_loss(model, inputs, **options)

    trainer.compute_loss = noting
    trainer.train()
    return steps


if __name__ == "__main__":
    folder, rank = Path(sys.argv[1]), sys.argv[2]
    os.environ.update(
        RANK=rank, LOCAL_RANK=rank, WORLD_SIZE="2", LOCAL_WORLD_SIZE="2", GLOO_SOCKET_IFNAME="lo"
    )
    os.environ.update(MASTER_ADDR="127.0.0.1", OMP_NUM_THREADS="1")
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=int(rank), world_size=2)
    runs = {}
    for kind in (GRPOTrainer, StepGRPOTrainer):
        reward = ProcessReward(outcome=True, config=tiny_config())
        halves = config(folder, per_device_train_batch_size=4)
        runs[kind.__name__] = train(kind(str(folder / "policy"), reward, halves, DATASET))
    (folder / f"{rank}.json").write_text(json.dumps(runs))
    torch.distributed.destroy_process_group()
