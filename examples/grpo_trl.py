"""GRPO with TRL on the outcome and the process reward, with siblings as references. The defaults fit a CPU.

python examples/grpo_trl.py [--step-advantages] [--steps N] [--model NAME] [--problems FILE] [-o FOLDER]
"""

import argparse
import json
from pathlib import Path

from datasets import Dataset
from libreward.trl import ProcessReward, StepGRPOTrainer
from trl import GRPOConfig, GRPOTrainer

INSTRUCTION = 'Work step by step, briefly, and end with "The answer is N."'


def load_problems(path: Path) -> Dataset:
    """TRL hands each column to the reward, which needs only the prompt and the `answer`."""
    rows = map(json.loads, path.read_bytes().splitlines())
    system = {"role": "system", "content": INSTRUCTION}
    return Dataset.from_list(
        [
            {"prompt": [system, {"role": "user", "content": row["problem"]}], "answer": row["answer"]}
            for row in rows
        ]
    )


def parse_arguments(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--problems", type=Path, default=Path(__file__).with_name("problems.jsonl"))
    parser.add_argument("--step-advantages", action="store_true", help="gives each step its own advantage")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--group", type=int, default=8, help="rollouts of each problem")
    parser.add_argument("--tokens", type=int, default=64, help="of a rollout, at most")
    parser.add_argument("-o", "--output", type=Path, default=Path("build/grpo"))
    return parser.parse_args(arguments)


def make_trainer(options: argparse.Namespace) -> GRPOTrainer:
    config = GRPOConfig(
        output_dir=str(options.output),
        # Dividing by a group's deviation would cancel the weight wherever the outcomes tie.
        scale_rewards=False,
        num_generations=options.group,
        per_device_train_batch_size=options.group,
        max_completion_length=options.tokens,
        max_steps=options.steps,
        learning_rate=2e-5,
        lr_scheduler_type="constant",
        temperature=0.8,
        bf16=False,
        gradient_checkpointing=False,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    reward = ProcessReward(outcome=True, samples=options.output / "samples", sample_rate=1)
    trainer = StepGRPOTrainer if options.step_advantages else GRPOTrainer
    return trainer(options.model, reward, config, train_dataset=load_problems(options.problems))


if __name__ == "__main__":
    make_trainer(parse_arguments()).train()
