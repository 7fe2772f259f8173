"""The policy that GRPO starts from imitates flawed demonstrations."""

import random

import torch

from closed_loop.habits import demonstration
from closed_loop.policy import MAX_TRACE_TOKENS, Policy, trace_mask
from closed_loop.task import Task, Writer, careless, draw_problems
from closed_loop.vocabulary import Vocabulary

BATCH = 32
LEARNING_RATE = 5e-3


def vocabulary_of(task: Task) -> Vocabulary:
    rng = random.Random(0)
    problems = draw_problems(task, rng, 2000)
    return Vocabulary(text for one in problems for text in (one.text, demonstration(one, rng, careless)))


def pretrain(task: Task, write: Writer, steps: int) -> Policy:
    rng = random.Random("pretraining")
    torch.manual_seed(0)
    vocabulary = vocabulary_of(task)
    policy = Policy(len(vocabulary.pieces))
    optimizer = torch.optim.AdamW(policy.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / 50, 1, 3 * (1 - step / steps))
        problems = draw_problems(task, rng, BATCH)
        prompts = vocabulary.encode([problem.text for problem in problems])
        traces = vocabulary.encode([demonstration(problem, rng, write) for problem in problems])
        traces = traces[:, :MAX_TRACE_TOKENS]
        loss = -policy.log_probabilities(prompts, traces).sum() / trace_mask(traces).sum()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(policy.parameters(), 1)
        optimizer.step()
    return policy
