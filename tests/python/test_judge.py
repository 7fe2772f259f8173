"""libreward.judge on model-written cases of each kind of spelling, and on the real gold answers."""

import ctypes
import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from libreward.binding import capi
from support import DATA, needs_data, read_jsonl

from libreward import InputError, judge

CASES = Path(__file__).with_name("answer_cases.jsonl")


def test_every_kind_of_spelling():
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    assert len(cases) > 300
    assert [case for case in cases if judge(case["response"], case["answer"]) is not case["right"]] == []


@pytest.mark.parametrize(
    ("gold", "written"),
    [
        (10**30, "10^{30}"),
        (75.0, "75"),
        (1 / 3, "\\frac13"),
        (1e22, "10^{22}"),
        (Fraction(-3, 4), "-0.75"),
        (Decimal("2.50"), "5/2"),
        (np.int64(7), "7"),
        (np.float32(0.1), "0.1"),
    ],
)
def test_the_gold_may_be_any_number(gold, written):
    assert judge(f"Answer: ${written}$", gold)
    assert not judge(f"Answer: ${written} + 1$", gold)


def test_any_text_is_judged_and_a_wrong_type_is_named():
    assert judge("\0\ud800 \\boxed{1}", "1")
    with pytest.raises(InputError, match="answer must be a string or a number, not a NoneType"):
        judge("\\boxed{None}", None)
    with pytest.raises(InputError, match="response must be a string, not a list"):
        judge([{"content": "1"}], "1")


def test_the_c_function_refuses_null():
    verdict = ctypes.c_int(1)
    with pytest.raises(InputError, match="is_right is null"):
        capi.check(capi.library().reward_judge(capi.text(b"1"), capi.text(b"1"), None))
    with pytest.raises(InputError, match="response"):
        capi.check(capi.library().reward_judge(capi.Text(None, 1), capi.text(b"1"), verdict))
    assert verdict.value == 0


def test_judging_loads_no_torch():
    code = "import libreward; print(libreward.judge('#### 2', 2), 'torch' in open('/proc/self/maps').read())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]


@needs_data
def test_each_real_gold_answer_equals_itself():
    paths = [*DATA.glob("gold/*.jsonl"), *DATA.glob("*/*.gold.jsonl")]
    answers = {str(row["answer"]) for path in paths for row in read_jsonl(path)}
    assert len(answers) > 1000
    assert [answer for answer in answers if not judge(answer, answer)] == []
    # One whose braces do not match cannot stand in a box.
    boxable = [answer for answer in answers if answer.count("{") == answer.count("}")]
    assert [answer for answer in boxable if not judge(f"So \\boxed{{{answer}}}.", answer)] == []
