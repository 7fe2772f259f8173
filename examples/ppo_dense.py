"""A small PPO loop in which each step of a rollout is rewarded at the token that completes it.

python examples/ppo_dense.py [--steps N] [--model NAME]
"""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from libreward.training import Reward, Settings
from transformers import AutoModelForCausalLM, AutoTokenizer

from libreward import dense

CLIP = 0.2
EPOCHS = 2
# The discount is 1, at which step rewards add up to the rollout's and extra steps farm nothing.
GAE_LAMBDA = 0.95


def advantages_of(rewards: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """Both are 0 on padding."""
    errors = rewards + torch.nn.functional.pad(values[:, 1:], (0, 1)) - values
    for token in reversed(range(errors.shape[1] - 1)):
        errors[:, token] += GAE_LAMBDA * errors[:, token + 1]
    return errors


class Learner:
    def __init__(self, model: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(model)
        self.policy = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
        self.critic = torch.nn.Linear(self.policy.config.hidden_size, 1, bias=False)
        torch.nn.init.zeros_(self.critic.weight)
        self.optimizer = torch.optim.Adam([*self.policy.parameters(), *self.critic.parameters()], lr=1e-5)

    def sample(self, problem: str, count: int, tokens: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Prompts followed by their responses, and which of the response tokens are not padding."""
        messages = [{"role": "user", "content": problem}]
        prompt = self.tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        sequences = self.policy.generate(
            **prompt, do_sample=True, top_k=0, max_new_tokens=tokens, num_return_sequences=count
        )
        ends = sequences[:, prompt["input_ids"].shape[1] :] == self.tokenizer.eos_token_id
        return sequences, ends.cumsum(dim=1) == ends.long()

    def evaluate(self, sequences: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The log-probability of each response token, and the value before it."""
        length = mask.shape[1]
        output = self.policy(sequences[:, :-1], output_hidden_states=True, logits_to_keep=length)
        chosen = output.logits.log_softmax(-1).gather(-1, sequences[:, -length:, None]).squeeze(-1)
        return chosen, self.critic(output.hidden_states[-1][:, -length:].detach()).squeeze(-1) * mask

    def update(self, sequences: torch.Tensor, mask: torch.Tensor, rewards: torch.Tensor) -> float:
        with torch.no_grad():
            old_log_probabilities, old_values = self.evaluate(sequences, mask)
            advantages = advantages_of(rewards, old_values)
        for _ in range(EPOCHS):
            log_probabilities, values = self.evaluate(sequences, mask)
            ratio = (log_probabilities - old_log_probabilities).exp()
            gain = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
            loss = ((values - old_values - advantages).square() / 2 - gain)[mask].mean()
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
        return loss.item()


def dense_rewards(
    reward: Reward, tokenizer: Any, row: dict[str, Any], responses: torch.Tensor, mask: torch.Tensor
) -> torch.Tensor:
    scored = reward.score([row | {"trace": dense.decode(tokenizer, ids)} for ids in responses], steps=True)
    rollouts = zip(responses, scored, mask, strict=True)
    return torch.tensor([dense.token_rewards(tokenizer, ids, one.result, own) for ids, one, own in rollouts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=16)
    parser.add_argument("--group", type=int, default=4, help="rollouts in a step")
    parser.add_argument("--tokens", type=int, default=64, help="of a rollout, at most")
    options = parser.parse_args()

    torch.manual_seed(0)
    rows = list(map(json.loads, Path(__file__).with_name("problems.jsonl").read_bytes().splitlines()))
    learner, reward = Learner(options.model), Reward(Settings())
    for step in range(options.steps):
        row = rows[step % len(rows)]
        sequences, mask = learner.sample(row["problem"], options.group, options.tokens)
        rewards = dense_rewards(reward, learner.tokenizer, row, sequences[:, -mask.shape[1] :], mask)
        loss = learner.update(sequences, mask, rewards)
        mean, rewarded = rewards.sum(dim=1).mean().item(), int(rewards.count_nonzero())
        print(
            json.dumps({"step": step, "reward": mean, "rewarded_tokens": rewarded, "loss": loss}), flush=True
        )


if __name__ == "__main__":
    main()
