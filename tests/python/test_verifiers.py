"""Math-Verify and the user's own verifiers, through the adapters."""

import asyncio
import math
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from libreward.openrlhf import RewardFunction
from libreward.training import Reward, Settings, verifier
from libreward.trl import ProcessReward
from libreward.verl import compute_outcome, compute_score
from support.serving import APPLES, GOLD_FILE, PROMPT, RIGHT, WRONG, openrlhf_body, scored_alone, tiny_config

import libreward

TOWER = "\\boxed{5^{5^{5^{5^5}}}}"


def trl(verifier, traces, columns=None, **settings):
    reward = ProcessReward(
        verifier=verifier, gold=GOLD_FILE, config=tiny_config(), siblings=False, **settings
    )
    return reward([PROMPT] * len(traces), traces, **columns or {})


def verl(function, verifier, trace, answer="10", **settings):
    keywords = {"solution_str": trace, "ground_truth": answer, "extra_info": APPLES}
    return function(data_source="math", **keywords, verifier=verifier, config=tiny_config(), **settings)


def test_math_verify_judges_on_any_thread_and_a_hanging_answer_is_wrong(monkeypatch, caplog):
    monkeypatch.setattr(verifier, "MATH_VERIFY_CPU_SECONDS", 2)
    handler = signal.getsignal(signal.SIGALRM)
    cases = [
        (TOWER, "10", 0),
        ("So $\\boxed{(x+1)^2}$.", "x^2 + 2x + 1", 1),
        ("So $\\boxed{(x-1)^2}$.", "x^2 + 2x + 1", 0),
        ("It is \\boxed{0.5}", "$\\frac{1}{2}$", 1),
        ("It is \\boxed{7}", "Add 3 and 4 to get $\\boxed{7}$.", 1),
        (RIGHT, 10, 1),
        ("ok\ud800bad\0\n", "10", 0),
    ]
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda case: verl(compute_score, "math-verify", *case[:2]), cases))
    assert [reply["acc"] for reply in replies] == [right for *_, right in cases]
    assert "did not finish" in caplog.text
    assert verl(compute_outcome, "math-verify", RIGHT)["score"] == 1
    assert signal.getsignal(signal.SIGALRM) is handler


def test_async_calls_overlap_and_share_one_loop():
    loops, arrived = set(), []

    async def verify(trace, answer):
        loops.add(asyncio.get_running_loop())
        arrived.append(trace)
        while len(arrived) % 2:
            await asyncio.sleep(0.01)
        return trace.endswith(f" {answer}.")

    async def from_a_running_loop():
        return reward([PROMPT] * 2, [RIGHT, WRONG])

    reward = ProcessReward(
        verifier=verify, verifier_timeout=20, gold=GOLD_FILE, config=tiny_config(), weight=0
    )
    assert reward([PROMPT] * 2, [RIGHT, WRONG]) == asyncio.run(from_a_running_loop()) == [1, 0]
    assert len(loops) == 1


def test_a_plain_verifier_stays_on_the_callers_thread():
    assert trl(
        lambda trace, answer: threading.current_thread() is threading.main_thread(), [""], weight=0
    ) == [1]


def test_a_verifier_gets_its_own_keywords_and_the_columns_that_it_names():
    def verify(trace, answer, problem, tolerance, strict=False):
        assert (problem, strict) == (APPLES["problem"], True)
        return abs(int(trace) - int(answer)) <= tolerance

    columns = {"tolerance": [0, 1], "unused": ["a", "b"]}
    assert trl(verify, ["9", "9"], columns, strict=True, weight=0) == [0, 1]
    assert trl(verify, ["9", "9"], columns, verifier_kwargs={"strict": True}, weight=0) == [0, 1]
    with pytest.raises(libreward.ConfigError, match="lenient"):
        trl(verify, ["9"], lenient=True)
    with pytest.raises(libreward.ConfigError, match="no verifier to take it"):
        RewardFunction(lenient=True)
    with pytest.raises(libreward.ConfigError, match="write `weight`"):
        RewardFunction(verifier=lambda trace, answer, **_: True, wieght=0)


@pytest.mark.parametrize("function", [compute_score, compute_outcome])
def test_verls_former_function_keeps_its_arguments(function):
    async def former(data_source, solution_str, ground_truth, extra_info, reward_router_address, suffix):
        assert (data_source, extra_info, reward_router_address) == ("math", APPLES, "router")
        return {"score": -1, "acc": solution_str.endswith(ground_truth["value"] + suffix)}

    def without_a_router(data_source, solution_str, ground_truth, extra_info=None):
        return 0.25

    settings = {"answer": {"value": "9"}, "reward_router_address": "router"}
    assert [verl(function, former, t, suffix=".", **settings)["acc"] for t in (WRONG, RIGHT)] == [1, 0]
    assert verl(function, without_a_router, RIGHT, **settings)["acc"] == 0.25


@pytest.mark.parametrize(
    ("verdict", "outcome"),
    [(True, 1), (np.bool_(False), 0), (-1, 0), (0.25, 0.25), (np.float32(0.5), 0.5), ({"score": 1}, 1)],
)
def test_credit_may_be_partial(verdict, outcome):
    reply = verl(compute_score, lambda trace, answer: verdict, WRONG)
    assert (reply["score"], reply["acc"]) == (scored_alone(WRONG, outcome)["reward"], outcome)


@pytest.mark.parametrize("verdict", [2, -0.5, math.inf, "1", {"right": 1}, [True]])
def test_what_is_no_verdict_is_an_error(verdict):
    with pytest.raises(libreward.InputError, match="the verifier must return"):
        verl(compute_score, lambda trace, answer: verdict, RIGHT)


@pytest.mark.parametrize("nothing", [None, math.nan])
def test_abstaining_is_skipped_by_trl_and_unpaid_elsewhere(nothing):
    def verify(trace, answer):
        return nothing if trace == RIGHT else False

    assert trl(verify, [RIGHT, WRONG]) == [None, scored_alone(WRONG, 0)["reward"]]
    unpaid = scored_alone(RIGHT, 0)["reward"]
    reply = verl(compute_score, verify, RIGHT)
    assert (reply["score"], reply["acc"], reply["libreward/abstained"]) == (unpaid, 0, 1)
    assert verl(compute_outcome, verify, RIGHT) == {"score": 0, "acc": 0, "libreward/abstained": 1}
    reply = RewardFunction(verifier=verify, gold=GOLD_FILE, config=tiny_config())(
        *openrlhf_body(RIGHT).values()
    )
    assert (reply["rewards"], reply["extra_logs"]["libreward/abstained"]) == (unpaid, 1)

    reward = Reward(Settings(verifier=verify, config=tiny_config()))
    scored = reward.score([APPLES | {"trace": trace, "group": 1} for trace in (RIGHT, WRONG, WRONG)])
    assert [one.result.get("advantage") for one in scored] == [None, 0, 0]


def test_a_verifier_that_raises_is_named():
    with pytest.raises(
        libreward.VerifierError, match=rf"ZeroDivisionError.* at .*{os.path.basename(__file__)}:"
    ):
        trl(lambda trace, answer: 1 / 0, [RIGHT])


async def never(trace, answer):
    await asyncio.Event().wait()


@pytest.mark.parametrize("verify", [never, lambda trace, answer: time.sleep(30)])
def test_past_its_time_limit_an_answer_is_wrong(verify, caplog):
    assert trl(verify, [RIGHT], verifier_timeout=0.1, weight=0) == [0]
    assert "more than 0.1 s" in caplog.text
