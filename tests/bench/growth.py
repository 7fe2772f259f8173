"""How one rollout's time and memory grow with its steps."""

from bench import child, interfaces
from bench.timing import duration, print_table
from bench.workload import Workload


def run(workload: Workload) -> None:
    rows = []
    for steps in map(workload.scaled, (600, 2000, 6000)):
        with interfaces.input_files(workload, [workload.rollout_of(steps)]) as files:
            cold, cached, megabytes = child.measure(*files, workload.device)
        rows.append([f"{steps:,}", duration(cold), duration(cached), f"{megabytes:,.0f}"])
    header = ["steps", "time", "with vectors cached", "MB beyond import torch"]
    print_table("Growth: one rollout, joined from real traces", header, rows)
