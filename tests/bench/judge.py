"""The judge beside Math-Verify, and the reader of formulas, on all the labelled rollouts."""

import logging

from math_verify import parse, verify
from support import DATA, Record, join_gold, read_jsonl
from support.math_probe import read_formulas, view_of

import libreward
from bench.timing import print_race, print_table, race, rates, seconds_of
from bench.workload import Workload

# The forks are unfinished, and the other two repeat traces of rollouts/.
LEFT_OUT = {"prm800k_forks", "processbench_gsm8k", "processbench_math"}


def labelled_sets(stride: int) -> dict[str, list[Record]]:
    sets = {}
    for path in sorted(DATA.glob("*/*.jsonl")):
        own_gold = path.with_suffix(".gold.jsonl")
        if path.parent.name == "rollouts":
            sets[path.stem] = join_gold(path, *DATA.glob("gold/*.jsonl"))[::stride]
        elif own_gold.exists() and path.stem not in LEFT_OUT:
            sets[path.stem] = join_gold(path, own_gold)[::stride]
    return sets


def math_verify(trace: str, answer: str) -> bool:
    return bool(verify(parse(answer if "\\boxed" in answer else f"\\boxed{{{answer}}}"), parse(trace)))


def compare_judges(sets: dict[str, list[Record]]) -> None:
    """One round only, because Math-Verify caches what it has parsed."""
    judges = {"Math-Verify": math_verify, "libreward": libreward.judge}
    rollouts = [rollout for members in sets.values() for rollout in members]

    def judge_all(name: str) -> None:
        for rollout in rollouts:
            rollout[name] = judges[name](rollout["trace"], str(rollout["answer"]))

    times = {name: seconds_of(judge_all, name) for name in judges}
    title = f"Judge: {len(rollouts)} rollouts, one thread"
    print_race(title, times, "Math-Verify", **{"rollouts/s": rates(len(rollouts), times)})

    def disagreements(members: list[Record], name: str) -> list[str]:
        verdicts = [one[name] for one in members if one[name] != bool(one.get("correct"))]
        return [str(verdicts.count(False)), str(verdicts.count(True))]

    print_table(
        "Against the labels: right ones refused, and wrong ones paid",
        ["", "rollouts", *(f"{name} {what}" for name in judges for what in ("refused", "paid"))],
        [
            [label, str(len(members)), *(cell for name in judges for cell in disagreements(members, name))]
            for label, members in (sets | {"all": rollouts}).items()
        ],
    )


def time_reader(traces: list[bytes], rounds: int) -> None:
    times = race({"libreward": lambda: sum(seconds_of(view_of, trace) for trace in traces)}, rounds)
    megabytes = sum(map(len, traces)) / 1e6
    title = f"Reading all formulas: {megabytes:.1f} MB, one thread"
    print_race(title, times, "libreward", **{"MB/s": rates(megabytes, times, decimals=1)})


def count_failed_checks() -> None:
    failed: dict[str, list[bool]] = {"sound": [], "flawed": []}
    for name in ("gsm8k", "math", "omnimath"):
        for rollout in read_jsonl(DATA / "steps" / f"processbench_{name}.jsonl"):
            checks = read_formulas(rollout["trace"]).checks
            failed["flawed" if rollout["first_error"] else "sound"].append(not all(c.holds for c in checks))
    rows = [[label, str(len(flags)), f"{sum(flags) / len(flags):.1%}"] for label, flags in failed.items()]
    print_table("ProcessBench", ["", "traces", "with a failed check"], rows)


def run(workload: Workload) -> None:
    logging.getLogger("math_verify").setLevel(logging.CRITICAL)
    sets = labelled_sets(stride=max(1, round(1 / workload.size)))
    compare_judges(sets)
    traces = [one["trace"].encode(errors="surrogatepass") for members in sets.values() for one in members]
    time_reader(traces, workload.rounds)
    count_failed_checks()
