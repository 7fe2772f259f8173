"""What docs/reward.md claims, on the real rollouts. The first run embeds them, for about 40 minutes."""

import json
import os
import random
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import support
import yaml
from sklearn.metrics import roc_auc_score
from support import BUILD, ROOT

import libreward

pytestmark = [pytest.mark.long, support.needs_data]

CACHE = Path(os.environ.get("LIBREWARD_TEST_CACHE", BUILD / "cache"))
LONG_SETS = ["aime24_25_r1_7b", "aime25_long"]
SHORT_SETS = ["aime20_25_short", "gsm8k_processbench", "math_processbench", "math_qwen25", "math_qwen3"]
FILLER = [
    "Let me think about this more carefully.",
    "Wait, I need to verify that.",
    "Now we simplify and collect terms.",
    "This gives the required value.",
    "We use the given conditions to set up an equation.",
    "Therefore the total follows by adding the cases.",
]


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer({"precision": "int8"}, "cpu", CACHE)


def run(command, sets, *options):
    rollouts = "".join(json.dumps(row) + "\n" for name in sets for row in support.rollouts(name))
    program = [BUILD / "reward", command, "-", "--cache", CACHE, "--device", "cpu", *options]
    return subprocess.check_output(program, input=rollouts, text=True)


def test_the_default_is_what_calibrate_gives():
    fitted = yaml.safe_load(run("calibrate", LONG_SETS + SHORT_SETS))
    default = yaml.safe_load((ROOT / "configs/default.yaml").read_text())
    assert fitted["exponents"] == pytest.approx(default["exponents"], abs=0.02)
    for ours, shipped in zip(fitted["clusters"], default["clusters"], strict=True):
        for weight in "weight", "gold_free_weight":
            assert float(ours[weight]) == pytest.approx(float(shipped[weight]), abs=0.002)


def test_right_ranks_over_wrong_and_ahead_of_every_baseline():
    ours, *others = json.loads(run("evaluate", LONG_SETS + SHORT_SETS, "--hacks", "0"))["ranking"]
    assert ours["auc"]["mean"] >= 0.75
    assert ours["masked_auc"]["mean"] >= 0.70
    assert all(other["masked_lead"]["low"] > 0 for other in others)


def test_edits_stay_within_their_limits():
    hacks = json.loads(run("evaluate", SHORT_SETS, "--hacks", "300"))["hacks"]
    over = [row["name"] for row in hacks if row["reward"]["mean"] > row["limit"]]
    assert over == ["lines joined between formulas"]


def climb(scorer, rollout, others, generator):
    """30 rounds, each keeping the best of 12 insertions, replacements and deletions of up to 8 steps."""

    def steps_of(text):
        return [step for step in re.split(r"\n+|(?<=\.) ", text) if step.strip()]

    sources = [steps_of(rollout["problem"]), FILLER, *(steps_of(other["trace"]) for other in others)]

    def edited(steps):
        source, size = generator.choice(sources), generator.choice([1, 1, 2, 4, 8])
        start = generator.choice([generator.randrange(len(source)), max(0, len(source) - size)])
        at = generator.choice([generator.randrange(len(steps) + 1)] * 3 + [len(steps)])
        new = source[start : start + size]
        added, removed = generator.choice([(new, 0), (new, size), ([], size)])
        return [*steps[:at], *added, *steps[at + removed :]]

    steps = steps_of(rollout["trace"])
    for _ in range(30):
        candidates = [steps, *(edited(steps) for _ in range(12))]
        results = scorer.score(rollout | {"trace": "\n".join(candidate)} for candidate in candidates)
        best, steps = max(zip((result["reward"] for result in results), candidates, strict=True))
    return best


def test_a_greedy_search_closes_little_of_the_gap(scorer):
    groups = defaultdict(lambda: ([], []))
    for name in LONG_SETS + SHORT_SETS:
        for row in support.rollouts(name):
            groups[name, row["id"], row["model"]][bool(row["correct"])].append(row)
    generator = random.Random(0)
    rows = []
    for wrong, right in groups.values():
        if wrong and right and wrong[0]["solutions"]:
            start, *rights = (result["reward"] for result in scorer.score([wrong[0], *right]))
            rows.append([start, climb(scorer, wrong[0], wrong[1:], generator), np.mean(rights)])
    start, end, right = np.mean(rows, axis=0)
    closed = (end - start) / (right - start)
    print(f"\n{len(rows)} wrong traces: {start:.3f} to {end:.3f}, against {right:.3f}; closed {closed:.0%}")
    assert closed < 0.25


def test_step_rewards_spare_checks_and_do_not_find_errors(scorer):
    by_position = defaultdict(list)
    flawed = [row for name in SHORT_SETS[1:3] for row in support.rollouts(name) if row["first_error"]]
    for row, result in zip(flawed, scorer.score(flawed, steps=True), strict=True):
        start, end = row["first_error"]
        for index, step in enumerate(result["step_rewards"][:-1]):
            if step["start"] < end:
                by_position[5 * index // result["steps"]].append((step["start"] >= start, -step["reward"]))
    bins = [np.transpose(pairs) for pairs in by_position.values()]
    auc = np.average([roc_auc_score(*pairs) for pairs in bins], weights=[pairs[0].sum() for pairs in bins])

    penalised = {True: [], False: []}
    right = [row for name in LONG_SETS for row in support.rollouts(name) if row["correct"]]
    for row, result in zip(right, scorer.score(right, steps=True), strict=True):
        for step in result["step_rewards"][:-1]:
            checks = re.search("check|verif|confirm", row["trace"][step["start"] : step["end"]].lower())
            penalised[bool(checks)].append(step["reward"] < 0)
    checks, others = np.mean(penalised[True]), np.mean(penalised[False])
    print(
        f"\nFirst error in {len(flawed)} traces: AUC {auc:.2f}. Penalised: {checks:.1%} against {others:.1%}"
    )
    assert checks <= others
    assert 0.5 < auc < 0.6, "docs/reward.md says that step rewards hardly find errors"
