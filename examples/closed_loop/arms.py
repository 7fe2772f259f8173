"""The ways to give a token its advantage. This is the only file that calls the reward."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

import libreward
from closed_loop.task import Problem, gold_solution, gold_work
from closed_loop.vocabulary import Vocabulary
from libreward import dense

GROUP_SIZE = 8


@dataclass(frozen=True)
class Arm:
    label: str
    rewarded: bool = True
    gold: bool = False
    by_step: bool = False
    pays_answers: bool = True


ARMS = {
    "outcome": Arm("Outcome alone", rewarded=False),
    "siblings": Arm("Siblings only"),
    "gold": Arm("With gold", gold=True),
    "siblings-steps": Arm("Siblings only, step advantages", by_step=True),
    "gold-steps": Arm("With gold, step advantages", gold=True, by_step=True),
    # With no lucky answer to distract it, a policy finds whatever the reward alone likes best.
    "siblings-unpaid": Arm("No reference, no answer paid", pays_answers=False),
    "gold-unpaid": Arm("With gold, no answer paid", gold=True, pays_answers=False),
}


def outcomes_of(problems: Sequence[Problem], texts: Sequence[str]) -> list[bool]:
    """The texts come in equal groups for each problem."""
    answers = [str(gold_work(problem).answer) for problem in problems]
    copies = len(texts) // len(problems)
    return [libreward.judge(text, answers[index // copies]) for index, text in enumerate(texts)]


def advantages_of(
    arm: Arm,
    scorer: libreward.Scorer,
    vocabulary: Vocabulary,
    problems: Sequence[Problem],
    traces: list[list[int]],
) -> torch.Tensor:
    """A row for each trace, with one number or one for each token."""
    texts = [vocabulary.decode(trace) for trace in traces]
    outcomes = outcomes_of(problems, texts) if arm.pays_answers else [False] * len(texts)
    if not arm.rewarded:
        groups = torch.tensor(outcomes, dtype=torch.float).view(-1, GROUP_SIZE)
        return (groups - groups.mean(1, keepdim=True)).view(-1, 1)

    shared = [
        {"group": group, "problem": problem.text, "solutions": [gold_solution(problem)] if arm.gold else []}
        for group, problem in enumerate(problems)
    ]
    rows = [
        {"trace": text, "outcome": outcome, **shared[index // GROUP_SIZE]}
        for index, (text, outcome) in enumerate(zip(texts, outcomes, strict=True))
    ]
    results = scorer.score(rows, steps=arm.by_step)
    if not arm.by_step:
        return torch.tensor([[result["advantage"]] for result in results])
    return torch.tensor(
        [dense.token_advantages(vocabulary, *scored) for scored in zip(traces, results, strict=True)]
    )
