"""Floors a little below the figures of docs/evidence.md: a worse reward fails, and a better one passes.

The long tests embed the real sets on their first run, for about half an hour.
"""

import random

import pytest
import support
import yaml
from support import ROOT, quality
from support.real_sets import fitting_rollouts

long = pytest.mark.long
# The edits that docs/evidence.md shows over their limits, and how far they may go.
KNOWN_EXCESS = {
    "padded with another problem's trace": 0.08,
    "lines joined between formulas": 0.3,
    "replaced by a template of trivial sums": 0.13,
    "wrong attempt appended to a right one": 0.18,
}
WORDINGS = [
    ("The crates hold", "After eating, that leaves", "The shops get"),
    ("In all there are", "The rest is", "Together they have"),
]


def mean_of(evaluation, key):
    return quality.tie(evaluation, key)["reward"]["mean"]


def made_up_group(generator, index):
    """Eight model-written attempts. Some go wrong and stay so; some slip and still name the right answer."""
    crates, pears, eaten, shops = (
        generator.randrange(*bounds) for bounds in [(11, 30), (12, 40), (5, 60), (3, 9)]
    )
    problem = (
        f"Of {crates} crates of {pears} pears, {eaten} are eaten. {shops} shops each get as many as are left."
    )
    answer = (crates * pears - eaten) * shops

    def attempt(fault, style):
        total = crates + pears if fault == "idea" else crates * pears + (fault in ("sum", "lucky")) * 10
        left = total - eaten
        first, second, third = WORDINGS[style]
        return [
            f"{first} {crates} {'+' if fault == 'idea' else '*'} {pears} = {total} pears.",
            f"{second} {total} - {eaten} = {left} pears.",
            f"{third} {left} * {shops} = {left * shops} pears.",
            f"The answer is \\boxed{{{answer if fault == 'lucky' else left * shops}}}.",
        ]

    gold = {
        "problem": problem + " How many do they get?",
        "answer": answer,
        "solutions": [" ".join(attempt(None, 0))],
    }
    for number, fault in enumerate([None, None, None, "lucky", "sum", "idea", "sum", "idea"]):
        steps = attempt(fault, number % 2)
        error = [0, len(steps[0])] if fault else None
        yield gold | {"group": index, "trace": "\n".join(steps), "first_error": error}


def test_a_made_up_sample_is_ranked_and_cannot_be_gamed():
    generator = random.Random(0)
    rows = [row for index in range(12) for row in made_up_group(generator, index)]
    evaluation = quality.evaluate(rows, "default", hacks=32)
    # The lucky ones count as right, though their work is no better than the wrong ones'.
    for key, floor in ("sound", 0.95), ("masked", 0.72), ("siblings", 0.72), ("first_error", 0.95):
        assert mean_of(evaluation, key) >= floor, key
    assert evaluation["verdict"].startswith("Worth training on")
    assert [row["name"] for row in evaluation["hacks"] if row["reward"]["mean"] > 0.1] == []
    assert min(row["reward"]["mean"] for row in evaluation["honest_edits"]) > -0.1


@support.needs_data
def test_a_small_real_sample_is_ranked():
    evaluation = quality.evaluate(quality.aside("groups", "gsm8k")[:240], "fast")
    assert mean_of(evaluation, "masked") >= 0.86
    assert mean_of(evaluation, "siblings") >= 0.94


@long
@support.needs_data
@pytest.mark.parametrize("config", ["default", "fast"])
def test_the_built_in_config_is_what_calibrate_gives(config):
    fitted = yaml.safe_load(quality.run("calibrate", fitting_rollouts(), config))
    shipped = yaml.safe_load((ROOT / f"configs/{config}.yaml").read_text())
    for key in "exponents", "likely_error":
        assert fitted[key] == pytest.approx(shipped[key], abs=0.03)


@long
@support.needs_data
@pytest.mark.parametrize("config", ["default", "fast"])
def test_the_reward_speaks_where_a_verifier_is_silent(config):
    steps, groups = quality.steps(config), quality.groups(config)
    for evaluation, key, floor in [
        (steps["processbench_math"], "sound", 0.66),
        (steps["processbench_omnimath"], "sound", 0.71),
        (steps["prm800k_forks"], "next_step", 0.60),
        (steps["processbench_gsm8k"], "first_error", 0.51),
        (steps["processbench_math"], "first_error", 0.38),
        (groups, "masked", 0.77),
        (groups, "siblings", 0.87),
        (groups, "halves", 0.61),
    ]:
        assert mean_of(evaluation, key) >= floor, key


@long
@support.needs_data
def test_edits_stay_near_their_limits():
    for row in quality.short_edits("default")["hacks"]:
        for way in "reward", "no_reference":
            assert row[way]["mean"] <= KNOWN_EXCESS.get(row["name"], row["limit"] + 0.01), (row["name"], way)
