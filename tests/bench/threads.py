"""Many threads that each send one short rollout, as verl and OpenRLHF do, beside one batch call."""

import threading
from concurrent.futures import ThreadPoolExecutor

from support import Record

from bench import interfaces
from bench.timing import print_race, race, seconds_of
from bench.workload import SHORT_STEPS, Workload


def time_single_calls(workload: Workload, rollouts: list[Record]) -> float:
    scorer = interfaces.warm_scorer(workload, rollouts)
    ready = threading.Barrier(len(rollouts) + 1)

    def call(rollout: Record) -> None:
        ready.wait()
        scorer.score([rollout])

    with ThreadPoolExecutor(len(rollouts)) as pool:
        calls = pool.map(call, rollouts)
        return seconds_of(lambda: (ready.wait(), list(calls)))


def run(workload: Workload) -> None:
    rollouts = workload.groups(4, SHORT_STEPS)
    contenders = {
        "one batch call": lambda: interfaces.time_python(workload, rollouts),
        f"{len(rollouts)} threads": lambda: time_single_calls(workload, rollouts),
    }
    title = f"Concurrent calls: {len(rollouts)} short rollouts, through Python"
    print_race(title, race(contenders, workload.rounds), "one batch call")
