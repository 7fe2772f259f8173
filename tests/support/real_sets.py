"""The public sets that the default is fitted and measured on, and which of their problems are set aside."""

import hashlib
import re

from support import DATA, Record, join_gold, rollouts

GROUP_SETS = ("math_grpo", "gsm8k", "math500_small", "aime25", "math500_r1")


def is_set_aside(problem: str) -> bool:
    """A third of all problems, by their text, since the same one recurs across sets in other markup."""
    words = re.sub(r"\\[a-zA-Z]+", "", problem.split("[asy]")[0]).lower()
    start = re.sub(r"[^a-z0-9\u4e00-\u9fff]", "", words)[:80]
    return int(hashlib.sha256(start.encode()).hexdigest(), 16) % 3 == 0


def load(name: str, *, set_aside: bool) -> list[Record]:
    """One side of a set such as "steps/processbench_math", with its gold. No label counts as wrong."""
    folder, stem = name.split("/")
    if folder == "rollouts":
        rows = rollouts(stem)
    else:
        rows = join_gold(DATA / f"{name}.jsonl", DATA / f"{name}.gold.jsonl")
    return [
        row | {"correct": bool(row["correct"])} for row in rows if is_set_aside(row["problem"]) == set_aside
    ]


def fitting_rollouts() -> list[Record]:
    """What the built-in configs are calibrated on. Sound GSM8K traces would make flawed mean hard."""
    whole = ["steps/processbench_math", "steps/processbench_omnimath", "steps/prm800k_forks"]
    whole += [f"groups/{name}" for name in GROUP_SETS[:4]]
    rows = [row for name in whole for row in load(name, set_aside=False)]
    for name in "steps/processbench_gsm8k", "steps/mrgsm8k":
        rows += [row for row in load(name, set_aside=False) if row["first_error"] and not row["correct"]]
    return rows
