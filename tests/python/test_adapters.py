"""The trainer adapters, called as the trainers call them."""

import json
import math
import multiprocessing
import os
import pickle
import statistics
import subprocess
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pyarrow
import pyarrow.parquet
import pytest
from libreward.openrlhf import RewardFunction
from libreward.trl import ProcessReward
from libreward.verl import compute_score
from support import BUILD, read_jsonl, write_jsonl
from support.serving import (
    APPLES,
    GOLD_FILE,
    GROUP,
    IDLE,
    PROMPT,
    QUESTION,
    RIGHT,
    WRONG,
    openrlhf_body,
    scored_as_group,
    tiny_config,
    tiny_scorer,
)
from support.serving import scored_alone as direct

import libreward

EXTRA_INFO = {"question": APPLES["problem"], "solution": APPLES["solutions"][0], "index": 3}
FIELDS = {"problem": "question", "solutions": "extra_info.solution"}
DEGENERATE = ["", " \n", "<think></think>", "Six.", "So \\boxed{", "Six.</thi", "ok\ud800bad\0"]


@pytest.fixture(scope="module")
def trl():
    """With the real encoder, and each rollout on its own."""
    return ProcessReward(gold=GOLD_FILE, siblings=False)


def tiny_trl(**settings):
    return ProcessReward(config=tiny_config(), **settings)


def verl(trace, answer="10", extra_info=EXTRA_INFO, **settings):
    keywords = {
        "data_source": "math",
        "solution_str": trace,
        "ground_truth": answer,
        "extra_info": extra_info,
    }
    return compute_score(**keywords, **{"fields": FIELDS, "config": tiny_config()} | settings)


def chat(content, **others):
    return [{"role": "assistant", "content": content, **others}]


def logged_by(reward, completions):
    logged = {}
    reward(prompts=[PROMPT] * len(completions), completions=completions, log_metric=logged.__setitem__)
    return logged


def test_trl_takes_plain_and_chat_completions_and_a_named_column():
    reward = tiny_trl(fields={"solutions": "worked"}, siblings=False)
    rewards = reward(
        prompts=[APPLES["problem"], [{"role": "user", "content": APPLES["problem"]}], "Any?"],
        completions=[RIGHT, chat(RIGHT), chat("")],
        completion_ids=[[1], [2], []],
        worked=[APPLES["solutions"][0], APPLES["solutions"], None],
        trainer_state=object(),
    )
    assert rewards[:2] == [direct(RIGHT)["reward"]] * 2
    assert math.isfinite(rewards[2])


@pytest.mark.parametrize("column", ["answer", "solution"])
def test_trl_needs_only_prompts_and_answers(column):
    # The same prompt with another answer is another problem, as when pictures differ.
    prompts, answers = [APPLES["problem"]] * 5, ["10"] * 4 + ["9"]
    logged = {}
    *rewards, other = tiny_trl(outcome=True)(
        prompts, [*GROUP, WRONG], log_metric=logged.__setitem__, **{column: answers}
    )
    assert rewards == [result["reward"] for result in scored_as_group(GROUP)]
    assert other >= 1
    assert (logged["libreward/acc"], logged["libreward/flags/gold_free"]) == (3 / 5, 1 / 5)
    process_alone = tiny_trl()(prompts[:4], GROUP, **{column: answers[:4]})
    assert process_alone == [result["process_reward"] for result in scored_as_group(GROUP)]


@pytest.mark.parametrize("settings", [{"gold": GOLD_FILE}, {"fields": {"solutions": "worked"}}])
def test_trl_scores_a_validation_set_without_gold_and_warns_once(settings, caplog):
    reward, logged = tiny_trl(**settings), {}
    for _ in range(2):
        assert math.isfinite(*reward(["Unknown?"], [RIGHT], log_metric=logged.__setitem__))
    assert logged["libreward/flags/gold_free"] == 1
    assert caplog.text.count("found no gold") == 1


def test_think_tags_a_closing_tag_and_reasoning_content_score_alike(trl):
    reasoning, _, content = RIGHT.rpartition(" The")
    content = "The" + content
    closed = f"{reasoning}\n</think>\n\n{content}"
    forms = [
        "<think>\n" + closed,
        closed,
        chat(content, reasoning_content=reasoning),
        chat(content, thinking=reasoning),
    ]
    *rewards, without_reasoning = trl([PROMPT] * 5, [*forms, chat(content)])
    assert rewards == [rewards[0]] * 4
    assert rewards[0] > without_reasoning


def test_trl_logs_each_term_under_the_same_names_for_any_batch():
    trl = tiny_trl(gold=GOLD_FILE, siblings=False)
    normal, degenerate = logged_by(trl, [RIGHT, IDLE]), logged_by(trl, [*DEGENERATE, chat(None), []])
    assert list(normal) == list(degenerate) == list(logged_by(trl, [""]))
    assert list(normal) == list(logged_by(tiny_trl(gold=GOLD_FILE), GROUP))
    assert all(map(math.isfinite, degenerate.values()))
    for name, value in direct(RIGHT)["terms"].items():
        assert normal[f"libreward/terms/{name}"] == pytest.approx((value + direct(IDLE)["terms"][name]) / 2)


@pytest.mark.parametrize("cut", [RIGHT[:20], RIGHT[:42] + " So \\boxed{1", f"<think>{RIGHT[:42]}</thi"])
def test_a_cut_off_trace_keeps_a_reward_and_raises_a_flag(trl, cut):
    def flags(trace):
        return sum(value for name, value in logged_by(trl, [trace]).items() if "/flags/" in name)

    assert 0 < trl([PROMPT], [cut])[0] < trl([PROMPT], [RIGHT])[0]
    assert flags(cut) > flags(RIGHT)


def test_identical_rollouts_get_identical_bits_and_distinct_ones_a_spread(trl):
    distinct = [RIGHT, WRONG, IDLE, RIGHT[:42], RIGHT[42:], "Twelve.", "Add 3 and 4.", APPLES["problem"]]
    twins = {trl([PROMPT] * (i + 1), [*distinct[:i], RIGHT + " Done."])[-1] for i in range(8)}
    assert len(twins) == 1
    assert statistics.stdev(trl([PROMPT] * 8, distinct)) > 1e-3


def test_pickles_before_and_after_use_and_loads_in_the_child():
    trl = tiny_trl(gold=GOLD_FILE)
    unused = pickle.dumps(trl)
    expected = trl([PROMPT], [RIGHT])
    assert pickle.dumps(trl) == unused
    assert pickle.loads(unused).__name__ == "process_reward"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(trl, [PROMPT], [RIGHT]).result(timeout=120) == expected


def test_an_adapter_that_was_used_before_a_fork_works_after_it():
    async def verify(trace, answer):
        return True

    trl = tiny_trl(gold=GOLD_FILE, verifier=verify)
    expected = trl([PROMPT], [RIGHT])
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(trl([PROMPT], [RIGHT]) != expected), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_verl_mixes_in_the_outcome_and_keeps_acc_pure_from_32_threads():
    with ThreadPoolExecutor(32) as pool:
        replies = list(pool.map(verl, [RIGHT, WRONG] * 16))
    expected = [(direct(RIGHT, 1)["reward"], 1), (direct(WRONG, 0)["reward"], 0)]
    assert [(reply["score"], reply["acc"]) for reply in replies] == expected * 16


def test_verl_gets_the_same_keys_and_plain_numbers_on_every_path():
    replies = [verl(trace) for trace in DEGENERATE] + [
        verl(RIGHT, extra_info=EXTRA_INFO | {"solution": None})
    ]
    for reply in replies:
        assert list(reply) == list(verl(RIGHT))
        assert all(type(value) is float and math.isfinite(value) for value in reply.values())


def test_verl_warns_if_it_finds_no_problem():
    with pytest.warns(UserWarning, match=r"set fields\.problem"):
        verl(RIGHT, extra_info={"solutions": "Ten."}, fields={})


@pytest.mark.parametrize(
    "extra_info",
    [{"split": "train", "index": 0}, {"index": "9a9b-6c"}, {}, None],
    ids=["math", "dapo", "empty", "none"],
)
def test_verl_scores_rows_that_have_no_gold(extra_info):
    for settings in ({"fields": {}}, {}, {"gold_free": True}, {"gold": GOLD_FILE, "fields": {}}):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            reply = verl(RIGHT, extra_info=extra_info, **settings)
        assert (reply["acc"], reply["libreward/flags/gold_free"]) == (1, 1)


def test_verl_reads_the_rows_of_its_gsm8k_script():
    row = {"split": "train", "index": 0, "answer": APPLES["solutions"][0], "question": APPLES["problem"]}
    [without_gold] = tiny_scorer().score([QUESTION | {"trace": RIGHT, "outcome": 1}])
    assert verl(RIGHT, extra_info=row, fields={})["score"] == without_gold["reward"]
    assert verl(RIGHT, extra_info=row, fields={"solutions": "answer"})["score"] == direct(RIGHT, 1)["reward"]


def test_verl_joins_a_parquet_gold_file_by_id_or_problem(tmp_path):
    gold = tmp_path / "train.parquet"
    row = {"question": APPLES["problem"], "extra_info": EXTRA_INFO}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), gold)
    for extra_info in ({"index": 3}, {"question": APPLES["problem"]}):
        reply = verl(RIGHT, 10, extra_info, gold=gold, fields=FIELDS | {"id": "extra_info.index"})
        assert reply["score"] == direct(RIGHT, 1)["reward"]


def test_a_huge_rollout_holds_up_no_other_caller():
    huge = "\n".join(f"w{i}" for i in range(5000)) + "\n" + "x" * (1 << 20)
    with ThreadPoolExecutor(1) as pool:
        verl("Warm.")
        started, small_ones = time.monotonic(), 0
        pending = pool.submit(verl, huge)
        while not pending.done():
            small_ones += math.isfinite(verl(f"Small {small_ones}.")["score"])
            time.sleep(0.1)
    assert math.isfinite(pending.result()["score"])
    assert small_ones >= 2
    assert time.monotonic() - started < 180


def test_openrlhf_strips_the_prompt_and_joins_by_it():
    reward_func = RewardFunction(gold=GOLD_FILE, config=tiny_config())
    expected = direct(WRONG, 0)["reward"]
    for label in ("10", 10.0, "", {"id": "apples"}):
        reply = reward_func(*openrlhf_body(WRONG, label).values())
        assert (reply["rewards"], reply["scores"]) == (expected, 0)
    cut_from_the_left = PROMPT[40:] + WRONG
    reply = reward_func([cut_from_the_left, PROMPT + RIGHT], [PROMPT] * 2, ["10"] * 2)
    assert (reply["rewards"], reply["scores"]) == ([expected, direct(RIGHT, 1)["reward"]], [0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: verl("", None), "no answer"),
        (lambda: verl(RIGHT, fields={}), "solution"),
        (lambda: verl(RIGHT, fields={"solution": "x"}), "solutions"),
        (lambda: tiny_trl()([PROMPT], [RIGHT], solution=APPLES["solutions"], answer=[10]), "solutions"),
        (lambda: tiny_trl(fields={"solutions": "wroked"}).check([QUESTION]), "wroked"),
        (lambda: tiny_trl(gold=GOLD_FILE).check([{"prompt": "Unknown?"}]), "problems.jsonl"),
        (lambda: tiny_trl(outcome=True).check([{"prompt": "Any?"}]), "answer"),
        (
            lambda: tiny_trl(fields={"solutions": "solution"}).check([{"prompt": "Any?", "solution": "10"}]),
            "bare answer",
        ),
        (lambda: ProcessReward(weight=0), "set the trainer's `reward_weights`"),
    ],
)
def test_mistakes_are_errors_and_never_a_zero(call, message):
    with pytest.raises(libreward.RewardError) as error:
        call()
    assert message in str(error.value)


def test_a_gold_file_may_hold_answers_alone(tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [QUESTION])
    reply = RewardFunction(gold=gold, config=tiny_config())(*openrlhf_body(RIGHT, "").values())
    assert (reply["scores"], reply["extra_logs"]["libreward/flags/gold_free"]) == (1, 1)


def test_weight_0_gives_the_outcome_and_still_logs_and_samples_replay(tmp_path):
    reward = tiny_trl(outcome=True, weight=0, gold=GOLD_FILE, samples=tmp_path, sample_rate=1)
    assert reward([PROMPT] * 2, [RIGHT, WRONG]) == [1, 0]
    logged = logged_by(reward, [RIGHT])
    [alone] = scored_as_group([RIGHT], APPLES)
    assert all(logged[f"libreward/terms/{name}"] == value for name, value in alone["terms"].items())

    [samples], [config] = tmp_path.glob("*.jsonl"), tmp_path.glob("*.yaml")
    saved = read_jsonl(samples)
    assert [(row["correct"], row["config_hash"]) for row in saved] == [(c, config.stem) for c in (1, 0, 1)]
    assert saved[0]["group"] == saved[1]["group"] != saved[2]["group"]
    replayed = subprocess.check_output([BUILD / "reward", "score", samples, "--config", config])
    assert [json.loads(line)["reward"] for line in replayed.splitlines()] == [row["reward"] for row in saved]
    evaluated = subprocess.check_output([BUILD / "reward", "evaluate", samples, "--config", config])
    assert json.loads(evaluated)["mixed_groups"] == 1


def test_samples_keep_whole_groups_and_a_full_disk_is_a_warning(tmp_path, caplog):
    reward = tiny_trl(samples=tmp_path, sample_rate=0.5)
    prompts = [f"Is {i} odd?" for i in range(24)]
    for trace in ("Yes.", "No."):
        reward(prompts, [trace] * len(prompts))
    [samples] = tmp_path.glob("*.jsonl")
    ids = [row["id"] for row in read_jsonl(samples)]
    assert ids == list(dict.fromkeys(ids)) * 2
    assert 6 <= len(set(ids)) <= 18
    samples.unlink()
    samples.symlink_to("/dev/full")
    assert len(reward(prompts, ["Yes."] * len(prompts))) == len(prompts)
    assert "No space left" in caplog.text
