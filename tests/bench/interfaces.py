"""libreward through Python, C and the command line. Every timed run has a new scorer, so a cold cache."""

import contextlib
import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from support import BUILD, Record

import libreward
from bench.timing import seconds_of
from bench.workload import Workload


def warm_scorer(workload: Workload, rollouts: list[Record]) -> libreward.Scorer:
    scorer = libreward.Scorer(workload.config(), workload.device)
    scorer.score(workload.warm_up(rollouts))
    return scorer


def time_python(workload: Workload, rollouts: list[Record]) -> float:
    return seconds_of(warm_scorer(workload, rollouts).score, rollouts)


def _driver_batch(rollouts: list[Record]) -> Iterator[bytes]:
    yield b"%d\n" % len(rollouts)
    for rollout in rollouts:
        yield b"%d\n" % len(rollout["solutions"])
        for text in map(str.encode, (rollout["trace"], rollout["problem"], *rollout["solutions"])):
            yield b"%d\n%b" % (len(text), text)


@contextlib.contextmanager
def c_driver(workload: Workload) -> Iterator[Callable[[list[Record]], float]]:
    """Gives a function that times rollouts in driver.c. One process serves all, as it is slow to start."""
    command = [str(BUILD / "bench_driver"), json.dumps(workload.config()), workload.device]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:

        def time_c(rollouts: list[Record]) -> float:
            assert driver.stdin and driver.stdout
            driver.stdin.writelines([*_driver_batch(workload.warm_up(rollouts)), *_driver_batch(rollouts)])
            driver.stdin.flush()
            if not (seconds := driver.stdout.readline()):
                raise subprocess.CalledProcessError(driver.wait(), command)
            return float(seconds)

        yield time_c


@contextlib.contextmanager
def input_files(workload: Workload, rollouts: list[Record]) -> Iterator[tuple[str, str]]:
    """The paths of the config and the rollouts, for another process."""
    with TemporaryDirectory() as folder:
        config, lines = Path(folder, "config.yaml"), Path(folder, "rollouts.jsonl")
        config.write_text(json.dumps(workload.config()))
        lines.write_text("".join(json.dumps(rollout) + "\n" for rollout in rollouts))
        yield str(config), str(lines)


def cli_command(workload: Workload, config: str, rollouts: str) -> list[str]:
    return [str(BUILD / "reward"), "score", rollouts, "--config", config, "--device", workload.device]


def time_cli(workload: Workload, rollouts: list[Record]) -> float:
    """From the program's start to its exit."""
    with input_files(workload, rollouts) as files:
        return seconds_of(subprocess.check_output, cli_command(workload, *files))
