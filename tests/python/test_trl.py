"""Real TRL trainers with a small chat model, the dense rewards on its tokens, and the examples."""

import json
import random
import re
import runpy
import subprocess
import sys

import pytest
import torch
from libreward.trl import ProcessReward
from support import BUILD, read_jsonl
from support.serving import APPLES, EXAMPLES, GOLD_FILE, RIGHT, chat_model
from tokenizers import Tokenizer, decoders, models, normalizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast
from trl import RLOOConfig, RLOOTrainer

import libreward
from libreward import dense


@pytest.fixture(scope="module")
def model():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # On a busy machine, OpenMP's threads spend minutes waiting for each other.
    yield chat_model()
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer()


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLES / "grpo_trl.py"))


def test_grpo_trains_on_our_rewards_and_the_weight_survives_a_tie(model, example, scorer, tmp_path):
    arguments = f"--model {model} --steps 2 --group 3 --tokens 20 -o {tmp_path}".split()
    trainer = example["make_trainer"](example["parse_arguments"](arguments))
    before = trainer.model.model.norm.weight.detach().clone()
    trainer.train()
    assert not torch.equal(before, trainer.model.model.norm.weight)

    [samples] = tmp_path.glob("samples/*.jsonl")
    rollouts = read_jsonl(samples)
    gold = {row["id"]: row for row in read_jsonl(GOLD_FILE)}
    results = scorer.score(gold[r["id"]] | {"trace": r["trace"], "outcome": r["outcome"]} for r in rollouts)
    rewards = torch.tensor([result["reward"] for result in results]).view(2, 3)
    for logged, group in zip(trainer.state.log_history[:2], rewards, strict=True):
        assert logged["rewards/process_reward/mean"] == pytest.approx(group.mean().item())
        assert {f"libreward/terms/{name}" for name in results[0]["terms"]} < set(logged)

    # In a tie, the advantage is the weighted difference of process rewards, and not one of unit size.
    assert len({rollout["outcome"] for rollout in rollouts[3:]}) == 1
    assert rewards[1].std() > 0
    assert list(trainer._logs["advantages"]) == pytest.approx(
        (rewards[1] - rewards[1].mean()).tolist(), rel=1e-3, abs=1e-9
    )


def test_rloo_weighs_the_process_reward_beside_another(model, example, tmp_path):
    def all_wrong(completions, **_):
        return [0.0] * len(completions)

    settings = {
        "num_generations": 2,
        "per_device_train_batch_size": 2,
        "max_completion_length": 20,
        "beta": 0,
    }
    config = RLOOConfig(
        tmp_path,
        reward_weights=[1, 0.25],
        max_steps=1,
        logging_steps=1,
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
        **settings,
    )
    trainer = RLOOTrainer(model, [all_wrong, ProcessReward()], config, example["load_problems"](GOLD_FILE))
    trainer.train()
    first, second = trainer._logs["rewards"]["process_reward"]
    assert first != second
    gap = 0.25 * (first - second)
    assert list(trainer._logs["advantages"]) == pytest.approx([gap, -gap], rel=1e-3)


def byte_fallback_tokenizer():
    """As Llama 2's: a leading space is dropped, and unknown characters are spelled in bytes."""
    pieces = ["</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *"▁.abcdefghijklmnopqrstuvwxyz"]
    built = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, [], byte_fallback=True))
    built.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    built.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    return PreTrainedTokenizerFast(tokenizer_object=built, eos_token="</s>")


@pytest.fixture(scope="module", params=["byte-level", "byte-fallback"])
def tokenizer(request, model):
    return (
        AutoTokenizer.from_pretrained(model) if request.param == "byte-level" else byte_fallback_tokenizer()
    )


def test_each_step_reward_lands_on_the_token_that_completes_the_step(tokenizer, scorer):
    text = "Drei Tüten 🍎🍏\n袋は三つ、りんごは十二個\n" + RIGHT
    # In pieces, which is not how the text would be encoded.
    ids = [token for part in re.findall(r"(?s).{1,5}", text) for token in tokenizer.encode(part)]
    ids += [tokenizer.eos_token_id] * 3
    trace = dense.decode(tokenizer, ids)
    [result] = scorer.score([APPLES | {"trace": trace, "outcome": 1}], steps=True)
    for number, step in enumerate(result["step_rewards"], start=1):
        step["reward"] = number / 64  # So that none is 0 and each can be told from the others.
    rewards = dense.token_rewards(tokenizer, torch.tensor(ids), result, [1] * (len(ids) - 2) + [0, 0])

    prefixes = [dense.decode(tokenizer, ids[: i + 1]) for i in range(len(ids))]
    expected = [0.0] * len(ids)
    for step in result["step_rewards"][:-1]:
        expected[[prefix.startswith(trace[: step["end"]]) for prefix in prefixes].index(True)] += step[
            "reward"
        ]
    expected[-3] = result["reward"] - sum(expected)
    assert result["steps"] >= 5
    assert rewards == pytest.approx(expected)


def test_any_tokens_keep_the_total_and_masked_ones_get_nothing(tokenizer, scorer):
    generator = random.Random(0)
    for length in (1, 2, 40, 200):
        ids = [generator.choice([generator.randrange(280), *tokenizer.encode("a.\n")]) for _ in range(length)]
        mask = [1] + [generator.random() < 0.7 for _ in ids[1:]]
        [result] = scorer.score([APPLES | {"trace": dense.decode(tokenizer, ids), "outcome": 1}], steps=True)
        rewards = dense.token_rewards(tokenizer, ids, result, mask)
        assert sum(rewards) == pytest.approx(result["reward"], abs=1e-12)
        assert not any(reward for reward, own in zip(rewards, mask, strict=True) if not own)
    with pytest.raises(libreward.InputError, match="another text"):
        dense.token_rewards(tokenizer, ids[:3], result)


def test_weight_0_leaves_only_the_outcome_on_the_tokens(model):
    tokenizer = AutoTokenizer.from_pretrained(model)
    [result] = libreward.Scorer(weight=0).score([APPLES | {"trace": RIGHT, "outcome": 1}], steps=True)
    *earlier, last = dense.token_rewards(tokenizer, tokenizer.encode(RIGHT), result)
    assert (any(earlier), last) == (False, 1)


@pytest.mark.long
def test_ppo_example_runs_on_dense_rewards(model):
    options = ["--model", model, "--steps=2", "--group=2", "--tokens=48"]
    printed = subprocess.check_output([sys.executable, EXAMPLES / "ppo_dense.py", *options])
    steps = list(map(json.loads, printed.splitlines()))
    assert len(steps) == 2
    assert max(step["rewarded_tokens"] for step in steps) > 2
    assert all(abs(step["loss"]) < 10 for step in steps)


def test_libtorch_example_learns_the_solution():
    printed = subprocess.check_output([BUILD / "example_policy_gradient"], text=True)
    rewards = [float(reward) for reward in re.findall(r"reward (\S+)", printed)]
    assert rewards[-1] > 2 * rewards[0]
    assert re.search(r"primes.*\n.*exponent.*\n.*12\.\n$", printed)
