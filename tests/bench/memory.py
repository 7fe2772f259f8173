"""Peak memory against the number of rollouts.

The rollouts are rotations of one long trace, since encoding hundreds of different ones takes a CPU many
minutes. So the figures leave out the growth of the vector cache, which `memory_cache_mb` bounds.
"""

from bench import child, interfaces
from bench.timing import print_table
from bench.workload import LONG_STEPS, Workload


def run(workload: Workload) -> None:
    rollout = workload.rollout_of(workload.scaled(LONG_STEPS))
    lines = workload.lines(rollout["trace"])
    rotations = ["\n".join(lines[start:] + lines[:start]) for start in range(len(lines))]
    rows = []
    for count in map(workload.scaled, (8, 64, 512)):
        rollouts = [rollout | {"trace": rotations[index % len(rotations)]} for index in range(count)]
        with interfaces.input_files(workload, rollouts) as files:
            python = child.measure(*files, workload.device).megabytes
            cli = child.watch_peak_megabytes(interfaces.cli_command(workload, *files))
        rows.append([str(count), f"{python:,.0f}", f"{cli:,.0f}"])
    title = f"Peak host memory in MB: rollouts of {len(lines)} steps, all from one set of steps"
    print_table(title, ["rollouts", "Python, beyond import torch", "CLI, in all"], rows)
