"""Scoring in a process of its own, so that its peak memory can be read."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from support import ROOT, read_jsonl

from bench.timing import seconds_of


class Measurement(NamedTuple):
    cold_seconds: float
    cached_seconds: float  # Of the first rollout, scored again.
    megabytes: float  # At the peak, beyond `import torch`.


def peak_megabytes(process: int | str = "self") -> float:
    """0 once the process has ended. getrusage will not do: it counts the parent's memory at the fork."""
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return int(peak[1]) / 1024 if peak else 0


def watch_peak_megabytes(command: list[str]) -> float:
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def measure(config: str, rollouts: str, device: str) -> Measurement:
    command = [sys.executable, "-m", __name__, config, rollouts, device]
    return Measurement(*json.loads(subprocess.check_output(command, cwd=ROOT / "tests")))


def _measure_here(config: str, rollouts_file: str, device: str) -> Measurement:
    import torch  # noqa: F401

    torch_alone = peak_megabytes()
    import libreward

    rollouts = read_jsonl(Path(rollouts_file))
    scorer = libreward.Scorer(config, device)
    scorer.score([{"trace": "Warm up."}])
    cold, cached = seconds_of(scorer.score, rollouts), seconds_of(scorer.score, rollouts[:1])
    return Measurement(cold, cached, peak_megabytes() - torch_alone)


if __name__ == "__main__":
    print(json.dumps(_measure_here(*sys.argv[1:])))
