"""Runs the experiments, prints their tables and draws their curves. Finished runs are not repeated."""

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from closed_loop.arms import ARMS
from closed_loop.experiments import EXPERIMENTS, conduct
from closed_loop.figure import draw
from closed_loop.report import report
from closed_loop.runs import Run, Start, Store, complete_in_worker


def main() -> None:
    parser = argparse.ArgumentParser(prog="closed_loop", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=["first", "third"])
    parser.add_argument("--seeds", type=int, choices=range(1, 100), metavar="N", help="for every experiment")
    parser.add_argument("--arms", nargs="+", choices=ARMS, help="beside the outcome alone")
    parser.add_argument("--learning-rate", type=float, help="in place of the tuned one")
    parser.add_argument("--config", type=Path, help="of the reward, in place of the default")
    parser.add_argument("--folder", type=Path, default=Path("build/closed_loop"))
    parser.add_argument("--jobs", type=int, help="runs at a time; by default one for each core")
    options = parser.parse_args()

    # The workers inherit this, and both torch and the scorer respect it.
    os.environ["OMP_NUM_THREADS"] = "1"
    store = Store(options.folder, options.config)
    all_findings = []
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:

        def complete(jobs: Sequence[Start | Run]) -> None:
            missing = [job for job in jobs if not store.path_of(job).exists()]
            list(pool.map(partial(complete_in_worker, options.folder, options.config), missing))

        for name in options.only:
            usual = EXPERIMENTS[name]
            experiment = replace(
                usual,
                seeds=options.seeds or usual.seeds,
                arms=tuple(dict.fromkeys(["outcome", *(options.arms or usual.arms)])),
                learning_rates=(options.learning_rate,) if options.learning_rate else usual.learning_rates,
            )
            all_findings.append(conduct(experiment, store, complete))
            print(report(all_findings[-1]), end="\n\n", flush=True)
    if repeated := [findings for findings in all_findings if findings.experiment.seeds > 1]:
        draw(repeated, options.folder / "learning.png")
        print(f"The curves are in {options.folder / 'learning.png'}.")


if __name__ == "__main__":
    main()
