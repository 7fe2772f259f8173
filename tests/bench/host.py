"""Every stage but the network, on one thread: libreward with its vectors cached, beside the Python stack."""

import functools
import os
from unittest import mock

import yaml
from oracles import paper as reference
from support import ROOT, Record
from threadpoolctl import threadpool_limits

import libreward
from bench import python_stack, transformer
from bench.timing import Contender, print_race, race, seconds_of
from bench.workload import LONG_STEPS, Workload


def python_contender(workload: Workload, rollout: Record) -> Contender:
    model = transformer.load(workload)
    steps, labels = python_stack.label_steps([rollout])
    vectors = model.encode(steps, batch_size=16, normalize_embeddings=True).astype("float32")
    trace = labels[rollout["trace"]]
    gold = [vectors[labels[solution]] for solution in rollout["solutions"]]

    def stages() -> None:
        model.tokenizer(list(dict.fromkeys(reference.segment(rollout["trace"]))), truncation=True)
        python_stack.analyse(vectors[trace], trace, gold)

    return functools.partial(seconds_of, stages)


def our_contender(workload: Workload, rollout: Record, config: str) -> Contender:
    settings = yaml.safe_load((ROOT / "configs" / f"{config}.yaml").read_text())
    scorer = libreward.Scorer(settings | workload.config(threads=1, precision="auto"), workload.device)
    scorer.score([rollout])
    return functools.partial(seconds_of, scorer.score, [rollout])


def run(workload: Workload) -> None:
    steps = workload.scaled(LONG_STEPS)
    rollout = workload.rollout_of(steps)
    contenders = {"Python stack": python_contender(workload, rollout)}
    for config in ("default", "paper"):
        contenders[f"libreward, {config} config"] = our_contender(workload, rollout, config)
    with threadpool_limits(1), mock.patch.dict(os.environ, TOKENIZERS_PARALLELISM="false"):
        times = race(contenders, 5 * workload.rounds)
    print_race(f"All but the network: {steps} steps, one thread", times, "Python stack")
