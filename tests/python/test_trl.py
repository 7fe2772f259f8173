"""Real TRL trainers, on a tiny policy and, in the long tests, on a small chat model."""

import itertools
import json
import os
import runpy
import subprocess
import sys

import pytest
import torch
import trl
from datasets import Dataset
from libreward.trl import ProcessReward, StepGRPOTrainer
from support import read_jsonl, write_jsonl
from support.serving import APPLES, EXAMPLES, QUESTION, chat_model, tiny_config, tiny_scorer
from support.tiny_policy import write_tiny_policy
from support.trl_run import DATASET, config, train
from transformers import AutoTokenizer
from trl import GRPOTrainer, RLOOConfig, RLOOTrainer

import libreward


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # On a busy machine, OpenMP's threads spend minutes waiting for each other.
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def policy(tmp_path):
    return write_tiny_policy(tmp_path / "policy")


def reward(**settings):
    return ProcessReward(config=tiny_config(), **settings)


def library_results(tokenizer, group):
    traces = [tokenizer.decode(ids, skip_special_tokens=True) for ids, _ in group]
    rollouts = [QUESTION | {"trace": t, "group": 0, "outcome": libreward.judge(t, "10")} for t in traces]
    return tiny_scorer().score(rollouts, steps=True)


def by_token(tokenizer, ids, result):
    """A token's step is the last that has begun by its end, or the next if it starts past that one's end."""
    steps = result["step_rewards"] or [result]
    sizes = [len(tokenizer.decode(ids[:end], skip_special_tokens=True)) for end in range(len(ids) + 1)]
    advantages = []
    for start, end in itertools.pairwise(sizes):
        index = sum(step["start"] < end for step in steps[1:])
        leads_on = index + 1 < len(steps) and start > steps[index]["end"]
        advantages.append(steps[index + leads_on]["advantage"])
    return advantages


def check_advantages(policy, steps, per_token):
    tokenizer, all_results = AutoTokenizer.from_pretrained(policy), []
    for group in steps:
        results = library_results(tokenizer, group)
        all_results += results
        for (ids, advantages), result in zip(group, results, strict=True):
            if per_token:
                assert advantages[: len(ids)] == pytest.approx(by_token(tokenizer, ids, result), abs=1e-6)
            else:
                assert advantages == pytest.approx(result["advantage"], abs=1e-6)
    assert not all(result["flags"]["gold_free"] for result in all_results), "no sibling was a reference"
    assert any(len({step["advantage"] for step in one["step_rewards"]}) > 1 for one in all_results)


@pytest.mark.parametrize("kind", [GRPOTrainer, StepGRPOTrainer])
def test_prompts_and_answers_are_enough_to_train_on_our_advantages(kind, policy, tmp_path):
    trainer = kind(policy, reward(outcome=True), config(tmp_path), DATASET)
    before = trainer.model.lm_head.weight.detach().clone()
    check_advantages(policy, train(trainer), per_token=kind is StepGRPOTrainer)
    assert not torch.equal(before, trainer.model.lm_head.weight)
    assert "rewards/process_reward/mean" in trainer.state.log_history[0]


def test_a_group_that_is_split_across_two_ranks_is_scored_whole(policy, tmp_path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "support.trl_run", tmp_path]
    ranks = [subprocess.Popen([*command, rank], env=environment) for rank in "01"]
    try:
        assert [rank.wait(300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in "01")
    for name in ("GRPOTrainer", "StepGRPOTrainer"):
        assert [len(half) for half in first[name] + second[name]] == [4] * 4
        groups = [one + other for one, other in zip(first[name], second[name], strict=True)]
        check_advantages(policy, groups, per_token=name == "StepGRPOTrainer")


def test_step_advantages_leave_other_rewards_their_part(policy, tmp_path):
    def length(completion_ids, **_):
        return [float(len(ids)) for ids in completion_ids]

    chats = DATASET.map(lambda row: {"prompt": [{"role": "user", "content": row["prompt"]}]})
    weighed = config(tmp_path, reward_weights=[0.1, 2], max_steps=1)
    trainer = StepGRPOTrainer(policy, [length, reward(outcome=True)], weighed, chats)
    [group] = train(trainer)
    tokenizer, mean_length = trainer.processing_class, sum(len(ids) for ids, _ in group) / len(group)
    for (ids, advantages), result in zip(group, library_results(tokenizer, group), strict=True):
        expected = [0.1 * (len(ids) - mean_length) + 2 * ours for ours in by_token(tokenizer, ids, result)]
        assert advantages[: len(ids)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({}, {"scale_rewards": True}, "scale_rewards=False"),
        ({"siblings": False}, {}, "with siblings"),
        ({"fields": {"solutions": "wroked"}}, {}, "wroked"),
    ],
)
def test_the_step_trainer_refuses_a_mistake_at_once(policy, tmp_path, settings, changes, message):
    with pytest.raises(libreward.RewardError, match=message):
        StepGRPOTrainer(policy, reward(**settings), config(tmp_path, **changes), DATASET)


@pytest.mark.skipif(trl.__version__.startswith("0."), reason="TRL gives rewards `log_metric` from 1.0")
def test_validation_may_come_first_and_lack_the_gold_but_training_may_not(policy, tmp_path):
    with_gold = Dataset.from_list([row | {"worked": APPLES["solutions"][0]} for row in DATASET])
    early = config(tmp_path, max_steps=1, eval_strategy="steps", eval_on_start=True)

    def trainer(training_set):
        function = reward(fields={"solutions": "worked"}, siblings=False)
        return GRPOTrainer(policy, function, early, training_set, DATASET.select([0]))

    (fitting := trainer(with_gold)).train()
    validation, training, *_ = fitting.state.log_history
    assert (validation["eval_libreward/flags/gold_free"], training["libreward/flags/gold_free"]) == (1, 0)
    with pytest.raises(libreward.InputError, match="worked"):
        trainer(DATASET).train()


def test_rloo_weighs_the_process_reward_beside_another(policy, tmp_path):
    def all_wrong(completions, **_):
        return [0.0] * len(completions)

    weighed = config(tmp_path, RLOOConfig, reward_weights=[1, 0.25], max_steps=1)
    trainer = RLOOTrainer(policy, [all_wrong, reward()], weighed, DATASET)
    [group] = train(trainer)
    process = torch.tensor(
        [one["process_reward"] for one in library_results(trainer.processing_class, group)]
    )
    others = (process.sum() - process) / (len(process) - 1)
    assert process.std() > 0
    assert [advantage for _, advantage in group] == pytest.approx(
        (0.25 * (process - others)).tolist(), abs=1e-6
    )


@pytest.mark.long
@pytest.mark.parametrize("options", [[], ["--step-advantages"]], ids=["rollouts", "steps"])
def test_the_example_trains_a_chat_model_on_answers_alone(options, tmp_path):
    example = runpy.run_path(str(EXAMPLES / "grpo_trl.py"))
    # So easy that the model sometimes gets one right.
    sums = [
        {"problem": f"What is {n} + 1? End with: The answer is {n + 1}.", "answer": n + 1} for n in (2, 4, 6)
    ]
    further = [*options, "--problems", str(write_jsonl(tmp_path / "sums.jsonl", sums))]
    arguments = f"--model {chat_model(weights=True)} --steps 3 --group 4 --tokens 32 -o {tmp_path}".split()
    trainer = example["make_trainer"](example["parse_arguments"](arguments + further))
    before = trainer.model.model.norm.weight.detach().clone()
    steps = train(trainer)
    assert not torch.equal(before, trainer.model.model.norm.weight)

    [samples] = tmp_path.glob("samples/*.jsonl")
    rollouts = read_jsonl(samples)
    assert not any(rollout["solutions"] for rollout in rollouts)
    results = libreward.Scorer().score(rollouts, steps=True)
    assert not all(result["flags"]["gold_free"] for result in results), "no sibling was a reference"
    by_trace = {(rollout["trace"], i // 4): results[i] for i, rollout in enumerate(rollouts)}
    tokenizer = trainer.processing_class
    for step, group in enumerate(steps):
        for ids, advantages in group:
            result = by_trace[tokenizer.decode(ids, skip_special_tokens=True), step]
            expected = by_token(tokenizer, ids, result) if options else result["advantage"]
            assert (advantages[: len(ids)] if options else advantages) == pytest.approx(expected, abs=1e-6)
