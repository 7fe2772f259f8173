"""Step rewards and step advantages on a tokenizer's ids, and the examples that are loops of their own."""

import json
import random
import re
import subprocess
import sys

import pytest
import torch
from support import BUILD
from support.serving import APPLES, EXAMPLES, RIGHT, WRONG, chat_model, scored_as_group, tiny_scorer
from tokenizers import Tokenizer, decoders, models, normalizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

import libreward
from libreward import dense


@pytest.fixture(scope="module")
def model():
    return chat_model()


@pytest.fixture(scope="module")
def scorer():
    return tiny_scorer()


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


def test_each_token_gets_the_advantage_of_its_step(tokenizer):
    lines = ["\n Drei Tüten 🍎🍏\n\n", "袋は三つ、りんごは十二個\n", "so it is ten."]
    pieces = [tokenizer.encode(line) for line in lines]
    ids = [token for piece in pieces for token in piece] + [tokenizer.eos_token_id]
    result, _ = scored_as_group([dense.decode(tokenizer, ids), WRONG], steps=True)
    for number, step in enumerate(result["step_rewards"]):
        step["advantage"] = number
    advantages = dense.token_advantages(tokenizer, torch.tensor(ids), result)
    texts = [
        dense.decode(tokenizer, [t for t, a in zip(ids, advantages, strict=True) if a == n]) for n in range(3)
    ]
    assert [text.strip() for text in texts] == [line.strip() for line in lines]
    assert advantages[-1] == 2

    empty, _ = scored_as_group(["", RIGHT], steps=True)
    [of_the_end] = dense.token_advantages(tokenizer, ids[-1:], empty)
    assert of_the_end < 0
    with pytest.raises(libreward.InputError, match="`group`"):
        dense.token_advantages(tokenizer, [], tiny_scorer().score([{"trace": ""}], steps=True)[0])


def test_blank_lines_collect_the_advantage_of_no_step(tokenizer):
    pieces = [tokenizer.encode(text) for text in ("Three bags.", "\n", "\n", " ", "\n", "So it is ten.")]
    ids = [token for piece in pieces for token in piece]
    result, _ = scored_as_group([dense.decode(tokenizer, ids), WRONG], steps=True)
    for number, step in enumerate(result["step_rewards"]):
        step["advantage"] = number
    first = len(pieces[0]) + 1
    advantages = dense.token_advantages(tokenizer, ids, result)
    assert advantages[:first] == [0] * first
    assert [value for value in advantages[first:] if value != 1] == [result["advantage"]] * 2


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
    [result] = tiny_scorer(weight=0).score([APPLES | {"trace": RIGHT, "outcome": 1}], steps=True)
    *earlier, last = dense.token_rewards(tokenizer, tokenizer.encode(RIGHT), result)
    assert (any(earlier), last) == (False, 1)


@pytest.mark.long
def test_ppo_example_runs_on_dense_rewards():
    options = ["--model", chat_model(weights=True), "--steps=2", "--group=2", "--tokens=48"]
    printed = subprocess.check_output([sys.executable, EXAMPLES / "ppo_dense.py", *options])
    steps = list(map(json.loads, printed.splitlines()))
    assert len(steps) == 2
    assert max(step["rewarded_tokens"] for step in steps) > 2
    assert all(abs(step["loss"]) < 10 for step in steps)


def test_libtorch_example_learns_the_solution():
    printed = subprocess.check_output([BUILD / "example_policy_gradient"], text=True)
    rewards = [float(reward) for reward in re.findall(r"reward (\S+)", printed)]
    assert rewards[-1] > 2 * rewards[0]
    assert printed.endswith("The answer is 12.\n")
    assert printed.index("2^3 * 3^2") < printed.index("3 + 1 = 4") < printed.index("4 * 3 = 12")
