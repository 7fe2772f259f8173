"""The parts of examples/closed_loop, and a few steps of the whole. `make closed-loop` is the experiment."""

import random
import re
from dataclasses import replace

import pytest
import torch
from closed_loop import experiments
from closed_loop.analysis import rollouts_to_reach, speed_up
from closed_loop.arms import ARMS, GROUP_SIZE, advantages_of
from closed_loop.figure import draw
from closed_loop.habits import demonstration, habits_of
from closed_loop.policy import Policy, trace_mask
from closed_loop.pretraining import vocabulary_of
from closed_loop.report import report
from closed_loop.runs import TASKS, Start, Store
from closed_loop.savings import savings
from closed_loop.task import answer_line, careless, draw_problems, gold_solution, gold_work

import libreward


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer("fast", "cpu")


def answer_read_from(text):
    if "years" in text:
        held = re.findall(r"(?:Ann is|Dan in) (\d+)", text)
        held += re.findall(r"(?:Ben|Cara|Dan) is (\d+) years older", text)
        sold = re.findall(r"(?:Ben|Cara|Dan) is (\d+) years younger", text)
    elif "pens" in text:
        held, sold = (re.findall(rf"{verb} (\d+) pens", text) for verb in ("holds", "sells"))
    else:
        held = re.findall(r"(?:with|earns|finds|wins) (\d+)", text)
        sold = re.findall(r"(?:spends|loses|away) (\d+)", text)
    return sum(map(int, held)) - sum(map(int, sold))


@pytest.mark.parametrize("task", TASKS.values())
def test_gold_is_right_and_only_demonstrations_have_habits(task):
    rng = random.Random(0)
    problems = draw_problems(task, rng, 300)
    shown = set()
    for problem in problems:
        assert gold_work(problem).answer == answer_read_from(problem.text)
        habits = habits_of(problem, gold_solution(problem))
        assert not any(habits.values())
        found = habits_of(problem, demonstration(problem, rng, careless))
        shown.update(name for name in found if found[name])
    assert shown == set(habits)
    unseen = draw_problems(task, random.Random(0), 30, held_out=True)
    assert not {problem.text for problem in problems} & {problem.text for problem in unseen}


def test_the_policy_samples_from_the_probabilities_that_it_is_trained_on():
    torch.manual_seed(0)
    policy = Policy(20)
    with torch.no_grad():
        policy.head[1].weight *= 1e5
        prompts = torch.randint(1, 20, (4, 9))
        traces = policy.sample(prompts, 2, torch.Generator().manual_seed(0))
        assert trace_mask(traces).sum() > 40
        assert policy.log_probabilities(prompts, traces).min() > -0.1
        assert policy.log_probabilities(prompts.roll(1, 0), traces).min() < -10


def test_the_arms_see_different_things_in_a_group_that_is_all_wrong(scorer):
    vocabulary = vocabulary_of(savings)
    [problem] = draw_problems(savings, random.Random(0), 1)
    rng = random.Random(0)
    texts = [demonstration(problem, rng, careless) for _ in range(30)]
    wrong = [text for text in texts if not libreward.judge(text, str(gold_work(problem).answer))]
    traces = vocabulary.encode(wrong[:GROUP_SIZE]).tolist()
    given = {name: advantages_of(arm, scorer, vocabulary, [problem], traces) for name, arm in ARMS.items()}
    assert not given["outcome"].any()
    assert given["siblings"].any()
    assert not torch.equal(given["siblings"], given["gold"])
    assert given["siblings-steps"].std(dim=1).max() > 0.05


def test_an_unpaid_arm_gives_a_lucky_answer_no_advantage(scorer):
    vocabulary = vocabulary_of(savings)
    [problem] = draw_problems(savings, random.Random(0), 1)
    answer = gold_work(problem).answer
    traces = vocabulary.encode([answer_line(answer + miss) for miss in range(GROUP_SIZE)]).tolist()
    paid, unpaid = (
        advantages_of(ARMS[name], scorer, vocabulary, [problem], traces) for name in ("gold", "gold-unpaid")
    )
    assert paid[0] > 0.8 > 0.1 > unpaid[0]


def test_the_speed_up_compares_at_the_lower_final_accuracy():
    def curve(*accuracies):
        return [{"rollouts": [0, 100, 200], "measures": [{"accuracy": value} for value in accuracies]}]

    slow, fast = curve(0.1, 0.3, 0.5), curve(0.1, 0.6, 0.8)
    assert rollouts_to_reach(0.5, fast) == pytest.approx(80)
    assert speed_up(fast, slow) == pytest.approx(2.5)
    assert speed_up(slow, fast) == pytest.approx(0.4)
    assert speed_up(curve(0.1, 0.1, 0), slow) is None
    assert speed_up(curve(0.1, 0.12, 0.12), curve(0.1, 0.1, 0.11)) is None


def test_a_tiny_experiment_runs_and_resumes(tmp_path, monkeypatch, scorer):
    monkeypatch.setattr("closed_loop.grpo.GROUPS", 1)
    monkeypatch.setattr(experiments, "TUNING_SEEDS", (100,))
    start = Start("savings", "careless", 30)
    tiny = experiments.Experiment(
        "Tiny", start, start, steps=2, seeds=1, arms=("outcome", "siblings-steps"), learning_rates=(1e-3,)
    )
    store = Store(tmp_path)
    store.scorer = scorer
    done = []

    def complete(jobs):
        for job in jobs:
            if not store.path_of(job).exists():
                done.append(job)
                small = job if job == start else replace(job, steps=2, test_problems=16)
                store.complete(small)
                store.path_of(small).rename(store.path_of(job))

    findings = experiments.conduct(tiny, store, complete)
    assert experiments.conduct(tiny, store, complete) == findings
    assert len(done) == 4
    [alone], [rewarded] = findings.records.values()
    assert alone["measures"][0] == rewarded["measures"][0]
    assert alone["samples"] != rewarded["samples"]
    assert ARMS["siblings-steps"].label in report(findings)
    draw([findings], tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
