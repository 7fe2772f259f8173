"""Times libreward beside its peers, on the same real rollouts, and prints the ratios."""

import argparse
import importlib
import os
import sys
import time
import traceback
from pathlib import Path

import support

from bench import timing
from bench.workload import Workload

GPU_STAGES = ["tokenizer", "encoder", "fast_encoder", "ceiling", "end_to_end", "threads"]
STAGES = [*GPU_STAGES, "diagrams", "host", "memory", "growth", "server", "judge"]
ON_REQUEST = ["gate", "fast_gate", "study", "features"]
CPU_TIME_STAGES = ["encoder", "fast_encoder", "end_to_end", "judge"]


def stage_list(text: str) -> list[str]:
    stages = text.split(",")
    if unknown := [stage for stage in stages if stage not in STAGES + ON_REQUEST]:
        raise argparse.ArgumentTypeError(
            f"no stage {unknown[0]}; choose from {','.join(STAGES + ON_REQUEST)}"
        )
    return stages


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    option = parser.add_argument
    option("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    option(
        "--only",
        type=stage_list,
        help=f"some of {','.join(STAGES + ON_REQUEST)}; by default all but the last four, and six on a GPU",
    )
    option("--size", type=float, default=1.0, help="scales the amount of text; 0.05 is a quick trial")
    option("--rounds", type=int, default=2, help="timed runs of each contender; the best counts")
    option("--threads", type=int, default=min(16, len(os.sched_getaffinity(0))), help="for every contender")
    option(
        "--cpu-time",
        action="store_true",
        help=f"for a busy machine: one thread, and only {','.join(CPU_TIME_STAGES)}",
    )
    option("--rollouts", type=Path, default=support.DATA / "rollouts/aime25_long.jsonl", metavar="FILE")
    option("--gold", type=Path, default=support.DATA / "gold/aime_2020_2025.jsonl", metavar="FILE")
    option("--model", default=support.MODEL, metavar="FOLDER", help="or a hub name in the local cache")
    option(
        "--cache", type=Path, metavar="DIR", help="keeps the vectors of the stage `features` for later runs"
    )
    arguments = parser.parse_args()
    for path in (arguments.rollouts, arguments.gold):
        if not path.is_file():
            parser.error(f"{path} is missing; give real rollouts with --rollouts and --gold")
    if arguments.cpu_time:
        arguments.only, arguments.threads = arguments.only or CPU_TIME_STAGES, 1
        if arguments.device != "cpu" or not set(arguments.only) <= set(CPU_TIME_STAGES):
            parser.error(f"--cpu-time serves only {','.join(CPU_TIME_STAGES)}, on the CPU")
        timing.count_cpu_time()
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Before NumPy loads. Its idle threads would count.
    return arguments


def main() -> int:
    arguments = parse_arguments()
    workload = Workload(
        rollouts=[
            row for row in support.join_gold(arguments.rollouts, arguments.gold) if row.get("solutions")
        ],
        model=support.model_folder(arguments.model),
        device=arguments.device,
        threads=arguments.threads,
        size=arguments.size,
        rounds=arguments.rounds,
        cache=arguments.cache,
    )
    print(workload.describe() + ("; CPU time" if arguments.cpu_time else ""))
    failed = []
    for stage in arguments.only or (GPU_STAGES if workload.on_gpu else STAGES):
        started = time.perf_counter()
        try:
            importlib.import_module(f"bench.{stage}").run(workload)
        except ModuleNotFoundError as missing:
            print(f"\n{stage}: skipped, {missing.name} is not installed")
        except Exception:  # The other stages' figures are still worth having.
            traceback.print_exc()
            failed.append(stage)
        print(f"  [{stage} took {time.perf_counter() - started:.0f} s]", flush=True)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
