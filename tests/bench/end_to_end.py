"""From text to reward, with the default and the fast config, beside the paper's Python stack."""

import contextlib
import functools
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from support import Record

from bench import interfaces, python_stack, runtimes, timing, transformer
from bench.timing import Contender, duration, print_race, race, seconds_of
from bench.workload import GROUP_SIZE, LONG_STEPS, SHORT_STEPS, Workload

ONE_STEP = [{"trace": "Start.", "problem": "", "solutions": ["Start."]}]

Encode = Callable[[list[str]], np.ndarray]


@functools.cache
def fastest_int8(workload: Workload) -> runtimes.Runtime | None:
    tokens = [step.tokens for step in workload.distinct_steps]
    peers = runtimes.installed(workload, tokens)
    return min(peers, key=lambda peer: seconds_of(peer.encode, tokens), default=None)


def stack_encoders(workload: Workload, rollouts: list[Record]) -> dict[str, Encode]:
    """As the paper has it, and on a CPU also with the network on the fastest int8 runtime."""
    steps = python_stack.label_steps(rollouts)[0]
    tuned = transformer.TunedTransformer(workload, steps)
    encoders: dict[str, Encode] = {f"Python stack, batch {tuned.batch_size}": tuned.encode}
    if peer := fastest_int8(workload):
        tokenizer = transformer.load(workload).tokenizer

        def encode(texts: list[str]) -> np.ndarray:
            return peer.encode(tokenizer(texts, truncation=True, max_length=workload.max_tokens)["input_ids"])

        encode(steps)  # Kernels are compiled for each new shape.
        encoders[f"Python stack on {peer.name}"] = encode
    return encoders


def python_stacks(
    workload: Workload, rollouts: list[Record], pool: ProcessPoolExecutor | None
) -> dict[str, Contender]:
    contenders = {}
    for name, encode in stack_encoders(workload, rollouts).items():
        python_stack.score(workload.warm_up(rollouts), encode, pool)
        contenders[name] = functools.partial(seconds_of, python_stack.score, rollouts, encode, pool)
    return contenders


def in_python(workload: Workload, rollouts: list[Record]) -> dict[str, Contender]:
    runs = {"libreward, Python": (workload, rollouts)}
    if len(rollouts) == GROUP_SIZE:
        siblings = [row | {"group": 0, "outcome": index % 2} for index, row in enumerate(rollouts)]
        runs["libreward, Python, as siblings"] = (workload, siblings)
    runs["libreward, Python, config fast"] = (workload.fast, rollouts)
    return {name: functools.partial(interfaces.time_python, *run) for name, run in runs.items()}


def run(workload: Workload) -> None:
    long_rollouts = workload.long_rollouts(32 if workload.on_gpu else 3)
    scenarios = {
        "one short rollout": workload.groups(1, SHORT_STEPS)[:1],
        "a group of 8": workload.groups(1, LONG_STEPS if workload.on_gpu else 2 * SHORT_STEPS),
        f"{len(long_rollouts)} long rollouts": long_rollouts,
    }
    # CPU time is that of this process alone.
    other_processes = not timing.counts_cpu_time()
    with contextlib.ExitStack() as stack:
        time_c = stack.enter_context(interfaces.c_driver(workload)) if other_processes else None
        pool = stack.enter_context(python_stack.start_pool(workload.threads)) if other_processes else None
        for name, rollouts in scenarios.items():
            contenders = python_stacks(workload, rollouts, pool)
            if time_c:
                contenders["libreward, C"] = functools.partial(time_c, rollouts)
            times = race(contenders | in_python(workload, rollouts), workload.rounds)
            # On a GPU a program's start-up takes seconds and hides all but the largest batch.
            if other_processes and (rollouts is long_rollouts or not workload.on_gpu):
                times["libreward, CLI with start-up"] = interfaces.time_cli(workload, rollouts)
            steps = sum(len(workload.steps(rollout["trace"])) for rollout in rollouts)
            print_race(f"End to end: {name}, {steps:,} steps", times, baseline=next(iter(times)))
    if other_processes:
        start_up = interfaces.time_cli(workload, ONE_STEP)
        print(f"\n  The CLI's start-up, timed on one step: {duration(start_up)}")
