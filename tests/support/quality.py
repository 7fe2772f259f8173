"""The figures of docs/evidence.md, on the problems set aside.

PYTHONPATH=tests python -m support.quality [CONFIG [STAGE ...]]
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import libreward
from support import BUILD
from support.real_sets import GROUP_SETS, load

CACHE = Path(os.environ.get("LIBREWARD_TEST_CACHE", BUILD / "cache"))
SHORT_SETS = ["aime20_25_short", "gsm8k_processbench", "math_processbench", "math_qwen25", "math_qwen3"]
LONG_SETS = ["aime24_25_r1_7b", "aime25_long"]
# These have few mixed groups of one model.
ACROSS_MODELS = {"aime25_long", "gsm8k_processbench", "math_processbench", "physics", "gaokao_zh"}


def aside(folder, *names):
    return [row for name in names for row in load(f"{folder}/{name}", set_aside=True)]


def run(command, rows, config, *options):
    program = [
        BUILD / "reward",
        command,
        "-",
        "--config",
        config,
        "--cache",
        CACHE,
        "--device",
        "cpu",
        *options,
    ]
    return subprocess.check_output(program, input="".join(json.dumps(row) + "\n" for row in rows), text=True)


def evaluate(rows, config, *options, hacks=0):
    return json.loads(run("evaluate", rows, config, "--hacks", str(hacks), *options))


def tie(evaluation, key):
    return next(row for row in evaluation["ties"] if row["key"] == key)


def steps(config):
    names = ["processbench_math", "processbench_omnimath", "processbench_gsm8k", "mrgsm8k", "prm800k_forks"]
    return {name: evaluate(aside("steps", name), config) for name in names}


def groups(config):
    return evaluate(aside("groups", *GROUP_SETS), config)


def with_gold(config):
    """Only the mixed groups, since the tied ones of the long sets would take an hour."""
    figures = {}
    sets = [("rollouts", name) for name in SHORT_SETS] + [("other", "physics"), ("other", "gaokao_zh")]
    for folder, name in sets + [("rollouts", name) for name in LONG_SETS]:
        rows = [row | {"model": "any"} if name in ACROSS_MODELS else row for row in aside(folder, name)]
        labels = {(row["problem"], row["model"], row["correct"]) for row in rows}
        mixed = [row for row in rows if (row["problem"], row["model"], not row["correct"]) in labels]
        figures[name] = evaluate(mixed, config)["ranking"]
    return figures


def short_edits(config):
    return evaluate(unlabelled(SHORT_SETS), config, hacks=300)


def long_edits(config):
    return evaluate(unlabelled(LONG_SETS), config, hacks=12)


def unlabelled(names):
    """Each in a `group` of its own, so that nothing but the edits is scored."""
    rows = aside("rollouts", *names)
    return [{k: v for k, v in row.items() if k != "first_error"} | {"group": i} for i, row in enumerate(rows)]


def collapsed(config):
    """Wrong rollouts only, since a verifier tells the rest."""
    scorer = libreward.Scorer(config, "cpu", CACHE)
    healthy, ruined = (
        [
            r["reward"]
            for r in scorer.score(
                row | {"group": None} for row in aside("groups", name) if not row["correct"]
            )
        ]
        for name in ("math_grpo", "math_grpo_collapsed")
    )
    auc = roc_auc_score([1] * len(healthy) + [0] * len(ruined), healthy + ruined)
    return {"healthy": np.mean(healthy), "collapsed": np.mean(ruined), "rollouts": len(ruined), "auc": auc}


def stored_prms(_config):
    """A trace's score is its lowest step's, and its error the first step below 0.5, else the lowest."""
    figures = {}
    for name in "processbench_math", "processbench_omnimath", "processbench_gsm8k":
        for prm in "skywork_step_scores", "prm_step_scores":
            rows = [row for row in aside("steps", name) if row.get(prm)]
            right = [row for row in rows if row["correct"]]
            found = []
            for row in filter(lambda row: row["first_error"], rows):
                scores = np.array(row[prm])
                guess = np.argmax(scores < 0.5) if scores.min() < 0.5 else scores.argmin()
                found.append(row["step_spans"][guess] == row["first_error"])
            sound = roc_auc_score([not row["first_error"] for row in right], [min(row[prm]) for row in right])
            figures[f"{name} {prm}"] = {"sound": sound, "first_error": np.mean(found)}
    return figures


STAGES = [stored_prms, steps, groups, collapsed, short_edits, with_gold, long_edits]

if __name__ == "__main__":
    chosen_config, *chosen = sys.argv[1:] or ["default"]
    for stage in STAGES:
        if not chosen or stage.__name__ in chosen:
            print(json.dumps({stage.__name__: stage(chosen_config)}), flush=True)
