"""`reward serve` beside scoring in the caller's process. The clients share the server's cores."""

import contextlib
import json
import math
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from libreward.training import Reward, Settings
from support import Record
from support.serving import Server, post_all, running_server

from bench.interfaces import warm_scorer
from bench.timing import cpu_seconds, duration, print_race, race, rates, seconds_of
from bench.workload import GROUP_SIZE, SHORT_STEPS, Workload

CONNECTIONS = 512
LATENCY_GROUPS = 9


@contextlib.contextmanager
def warm_server(workload: Workload, rollouts: list[Record]) -> Iterator[Server]:
    """A new server, so one with a cold cache."""
    with TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_text(json.dumps(workload.config()))
        with running_server("--gold-free", "--config", config, "--device", workload.device) as server:
            post_all(f"{server.url}/score", [{"rollouts": workload.warm_up(rollouts)}])
            yield server


def throughput(workload: Workload) -> None:
    groups = workload.groups(CONNECTIONS // GROUP_SIZE, SHORT_STEPS)
    # A file with fewer rollouts is used again, with every step changed so that the cache does not know it.
    rollouts = [
        rollout | {"trace": "\n".join(f"{lap} {line}" for line in workload.lines(rollout["trace"]))}
        for lap in range(CONNECTIONS // len(groups) + 1)
        for rollout in groups
    ][:CONNECTIONS]
    results: dict[str, list[Record]] = {}
    cpu: dict[str, float] = {}
    direct, served = "in process", f"{CONNECTIONS} connections"

    def timed(name: str, score: Callable[[], list[Record]], *server: int) -> float:
        before = cpu_seconds(*server)
        seconds = seconds_of(lambda: results.update({name: score()}))
        cpu[name] = min(cpu.get(name, math.inf), cpu_seconds(*server) - before)
        return seconds

    def in_process() -> float:
        scorer = warm_scorer(workload, rollouts)
        return timed(direct, lambda: scorer.score(rollouts))

    def over_http() -> float:
        bodies = [{"rollouts": [rollout]} for rollout in rollouts]
        with warm_server(workload, rollouts) as server:
            url, process = f"{server.url}/score", server.process.pid
            return timed(served, lambda: [reply["results"][0] for _, reply in post_all(url, bodies)], process)

    times = race({direct: in_process, served: over_http}, workload.rounds)
    assert results[served] == results[direct]
    title = f"Server: {CONNECTIONS} rollouts of {workload.scaled(SHORT_STEPS)} steps, with equal results"
    columns = {
        "rollouts/s": rates(CONNECTIONS, times, 1),
        "CPU time": {n: duration(s) for n, s in cpu.items()},
    }
    print_race(title, times, direct, **columns)


def latency(workload: Workload) -> None:
    rollouts = workload.groups(2 * LATENCY_GROUPS, SHORT_STEPS)
    groups = [rollouts[start : start + GROUP_SIZE] for start in range(0, len(rollouts), GROUP_SIZE)]
    cases = {"one rollout": [group[:1] for group in groups[::2]], f"a group of {GROUP_SIZE}": groups[1::2]}
    with warm_server(workload, rollouts) as server:
        client = Reward(Settings(url=server.url))
        contenders = {
            "in process": warm_scorer(workload, rollouts).score,
            "over HTTP": lambda call: client.score(call, judge=False),
        }
        for case, calls in cases.items():
            turns = [{name: seconds_of(score, call) for name, score in contenders.items()} for call in calls]
            times = {name: statistics.median(turn[name] for turn in turns) for name in contenders}
            print_race(f"Server: {case}, median of {len(calls)} calls", times, "in process")


def run(workload: Workload) -> None:
    throughput(workload)
    latency(workload)
