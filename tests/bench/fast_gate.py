"""The stage `gate`, on the config `fast`."""

from bench import gate
from bench.workload import Workload


def run(workload: Workload) -> None:
    gate.run(workload.fast)
