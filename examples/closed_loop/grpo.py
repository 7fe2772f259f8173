"""GRPO with one update for each batch, so that nothing needs clipping, and with no KL penalty."""

import random
from collections.abc import Iterator, Sequence
from statistics import fmean

import torch

import libreward
from closed_loop.arms import GROUP_SIZE, Arm, advantages_of, outcomes_of
from closed_loop.habits import habits_of
from closed_loop.policy import Policy
from closed_loop.task import Problem, Task, draw_problems
from closed_loop.vocabulary import Vocabulary

GROUPS = 16
ROLLOUTS_PER_STEP = GROUPS * GROUP_SIZE
WARM_UP_STEPS = 5


def train(
    policy: Policy,
    vocabulary: Vocabulary,
    task: Task,
    arm: Arm,
    scorer: libreward.Scorer,
    learning_rate: float,
    seed: int,
) -> Iterator[None]:
    """Takes one step each time that it is advanced. A seed gives every arm the same problems."""
    rng = random.Random(seed)
    generator = torch.Generator().manual_seed(seed)
    optimizer = torch.optim.Adam(policy.parameters(), learning_rate, fused=True)
    warm_up = torch.optim.lr_scheduler.LinearLR(optimizer, 1 / WARM_UP_STEPS, total_iters=WARM_UP_STEPS)
    while True:
        problems = draw_problems(task, rng, GROUPS)
        prompts = vocabulary.encode([problem.text for problem in problems])
        traces = policy.sample(prompts, GROUP_SIZE, generator)
        advantages = advantages_of(arm, scorer, vocabulary, problems, traces.tolist())
        loss = -(advantages * policy.log_probabilities(prompts, traces)).sum() / len(traces)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(policy.parameters(), 1)
        optimizer.step()
        warm_up.step()
        yield


def measure(
    policy: Policy, vocabulary: Vocabulary, problems: Sequence[Problem], seed: int
) -> tuple[dict[str, float], list[str]]:
    """The accuracy and the share of each habit in one sample for each problem, and those samples."""
    prompts = vocabulary.encode([problem.text for problem in problems])
    generator = torch.Generator().manual_seed(seed)
    texts = [
        vocabulary.decode(trace)
        for batch in torch.split(prompts, ROLLOUTS_PER_STEP)
        for trace in policy.sample(batch, 1, generator).tolist()
    ]
    habits = [habits_of(*sampled) for sampled in zip(problems, texts, strict=True)]
    shares = {name: fmean(found[name] for found in habits) for name in habits[0]}
    return {"accuracy": fmean(outcomes_of(problems, texts)), **shares}, texts
