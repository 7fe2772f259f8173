"""Which runs each experiment consists of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from closed_loop.analysis import mean_curve
from closed_loop.arms import ARMS
from closed_loop.runs import Record, Run, Start, Store

STEPS = 100
LEARNING_RATES = (5e-4, 7e-4, 1e-3, 1.4e-3, 2e-3, 2.8e-3)
# Apart from the seeds of the comparison, which would otherwise flatter the winner.
TUNING_SEEDS = (100, 101)


@dataclass(frozen=True)
class Experiment:
    title: str
    start: Start
    tuned_on: Start
    steps: int = STEPS
    seeds: int = 5
    arms: tuple[str, ...] = tuple(name for name, arm in ARMS.items() if arm.pays_answers)
    learning_rates: tuple[float, ...] = LEARNING_RATES


_SAVINGS = Start("savings", "careless", 2000)
_GUESSING = Start("savings", "guessing", 1000)
_SHOP = Start("shop", "careless", 3000)
_AGES = Start("ages", "careless", 3000)
EXPERIMENTS = {
    "first": Experiment("First task", _SAVINGS, _SAVINGS),
    "long": Experiment("Four times as long", _SAVINGS, _SAVINGS, 4 * STEPS, seeds=1),
    "hopeless": Experiment("A start that cannot add", _GUESSING, _SAVINGS, 4 * STEPS, 1, tuple(ARMS)),
    "second": Experiment("Second task", _SHOP, _SHOP),
    "third": Experiment("Third task", _AGES, _AGES),
}


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    tuning: dict[float, float]
    learning_rate: float
    records: dict[str, list[Record]]


def conduct(
    experiment: Experiment, store: Store, complete: Callable[[Sequence[Start | Run]], None]
) -> Findings:
    """Tunes the learning rate for the outcome alone, and then gives it to every arm."""

    def records_of(runs: Iterable[Run]) -> list[Record]:
        return [store.record_of(run) for run in runs]

    complete(list({experiment.start, experiment.tuned_on}))
    trials = {
        rate: [Run(experiment.tuned_on, "outcome", rate, seed, STEPS, 1, 1024) for seed in TUNING_SEEDS]
        for rate in experiment.learning_rates
    }
    complete([run for runs in trials.values() for run in runs])
    tuning = {rate: mean_curve(records_of(runs))[-1] for rate, runs in trials.items()}
    best = max(tuning, key=lambda rate: tuning[rate])

    runs = [
        Run(experiment.start, arm, best, seed, experiment.steps)
        for seed in range(experiment.seeds)
        for arm in experiment.arms
    ]
    complete(runs)
    records = {arm: records_of(run for run in runs if run.arm == arm) for arm in experiment.arms}
    return Findings(experiment, tuning, best, records)
