"""From text to reward, with default settings, beside the paper's Python stack."""

import functools
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from support import Record

from bench import interfaces, python_stack
from bench.timing import duration, print_race, race, seconds_of
from bench.transformer import TunedTransformer
from bench.workload import LONG_STEPS, SHORT_STEPS, Workload

ONE_STEP = [{"trace": "Start.", "problem": "", "solutions": ["Start."]}]


def compare(
    workload: Workload,
    rollouts: list[Record],
    pool: ProcessPoolExecutor,
    time_c: Callable[[list[Record]], float],
) -> dict[str, float]:
    """The best times of the Python stack, which comes first, and of libreward through C and Python."""
    transformer = TunedTransformer(workload, python_stack.label_steps(rollouts)[0])

    def time_stack(batch: list[Record]) -> float:
        return seconds_of(python_stack.score, batch, transformer.encode, pool)

    time_stack(workload.warm_up(rollouts))
    contenders = {
        f"Python stack, batch {transformer.batch_size}": functools.partial(time_stack, rollouts),
        "libreward, C": functools.partial(time_c, rollouts),
        "libreward, Python": functools.partial(interfaces.time_python, workload, rollouts),
    }
    return race(contenders, workload.rounds)


def run(workload: Workload) -> None:
    long_rollouts = workload.long_rollouts(32 if workload.on_gpu else 3)
    scenarios = {
        "one short rollout": workload.groups(1, SHORT_STEPS)[:1],
        "a group of 8": workload.groups(1, LONG_STEPS if workload.on_gpu else 2 * SHORT_STEPS),
        f"{len(long_rollouts)} long rollouts": long_rollouts,
    }
    with interfaces.c_driver(workload) as time_c, python_stack.start_pool(workload.threads) as pool:
        for name, rollouts in scenarios.items():
            times = compare(workload, rollouts, pool, time_c)
            # On a GPU a program's start-up takes seconds and hides all but the largest batch.
            if rollouts is long_rollouts or not workload.on_gpu:
                times["libreward, CLI with start-up"] = interfaces.time_cli(workload, rollouts)
            steps = sum(len(workload.steps(rollout["trace"])) for rollout in rollouts)
            print_race(f"End to end: {name}, {steps:,} steps", times, baseline=next(iter(times)))
    print(f"\n  The CLI's start-up, timed on one step: {duration(interfaces.time_cli(workload, ONE_STEP))}")
