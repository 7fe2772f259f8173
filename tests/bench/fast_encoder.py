"""The stage `encoder`, on the model of the config `fast`."""

from bench import encoder
from bench.workload import Workload


def run(workload: Workload) -> None:
    encoder.run(workload.fast)
