"""Runs, and the folder that keeps each finished one, so that an interrupted experiment resumes."""

import json
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from time import process_time
from typing import TypedDict

import torch

import libreward
from closed_loop import grpo
from closed_loop.ages import ages
from closed_loop.arms import ARMS
from closed_loop.policy import Policy
from closed_loop.pretraining import pretrain, vocabulary_of
from closed_loop.savings import savings
from closed_loop.shop import shop
from closed_loop.task import WRITERS, Task, draw_problems

TASKS: dict[str, Task] = {"savings": savings, "shop": shop, "ages": ages}
KEPT_SAMPLES = 8


class Job:
    """Its fields name the file that keeps it."""

    def __str__(self) -> str:
        return "_".join(map(str, vars(self).values()))


@dataclass(frozen=True)
class Start(Job):
    task: str
    writer: str
    steps: int


@dataclass(frozen=True)
class Run(Job):
    start: Start
    arm: str
    learning_rate: float
    seed: int
    steps: int
    measurements: int = 10
    test_problems: int = 512


class Record(TypedDict):
    rollouts: list[int]
    measures: list[dict[str, float]]
    samples: list[str]
    cpu_seconds: float


def _write_whole(path: Path, write: Callable[[Path], object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    write(partial)
    partial.replace(path)


class Store:
    def __init__(self, folder: Path, config: Path | None = None) -> None:
        self.folder = folder
        self.config = config

    @cached_property
    def scorer(self) -> libreward.Scorer:
        return libreward.Scorer(self.config, device="cpu", cache=self.folder / "vectors")

    def path_of(self, job: Start | Run) -> Path:
        if isinstance(job, Start):
            return self.folder / "starts" / f"{job}.pt"
        # Runs with another reward are never taken for this one's.
        reward = self.scorer.config_hash if ARMS[job.arm].rewarded else "outcome"
        return self.folder / reward / f"{job}.json"

    def record_of(self, run: Run) -> Record:
        record: Record = json.loads(self.path_of(run).read_text())
        return record

    def complete(self, job: Start | Run) -> None:
        if isinstance(job, Start):
            weights = pretrain(TASKS[job.task], WRITERS[job.writer], job.steps).state_dict()
            _write_whole(self.path_of(job), lambda path: torch.save(weights, path))
        else:
            text = json.dumps(self._train(job))
            _write_whole(self.path_of(job), lambda path: path.write_text(text))

    def _train(self, run: Run) -> Record:
        began = process_time()
        task = TASKS[run.start.task]
        vocabulary = vocabulary_of(task)
        policy = Policy(len(vocabulary.pieces))
        policy.load_state_dict(torch.load(self.path_of(run.start), weights_only=True))
        unseen = draw_problems(task, random.Random(f"test {run.seed}"), run.test_problems, held_out=True)
        training = grpo.train(
            policy, vocabulary, task, ARMS[run.arm], self.scorer, run.learning_rate, run.seed
        )
        rollouts, measures = [], []
        for step in range(run.steps + 1):
            if step > 0:
                next(training)
            if step * run.measurements % run.steps == 0:
                measured, samples = grpo.measure(policy, vocabulary, unseen, run.seed * run.steps + step)
                rollouts.append(step * grpo.ROLLOUTS_PER_STEP)
                measures.append(measured)
        return Record(
            rollouts=rollouts,
            measures=measures,
            samples=samples[:KEPT_SAMPLES],
            cpu_seconds=process_time() - began,
        )


# One in each process, so that its scorer remembers the steps of earlier runs.
_shared_store = cache(Store)


def complete_in_worker(folder: Path, config: Path | None, job: Start | Run) -> None:
    _shared_store(folder, config).complete(job)
    print(f"finished {job}", file=sys.stderr)
