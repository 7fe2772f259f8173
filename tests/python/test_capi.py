"""The C ABI as a C caller meets it: its symbols, its layouts and its failures."""

import ctypes
import math
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, byref, c_char_p, c_double, c_int64, c_size_t, c_void_p, sizeof

import pytest
from libreward.binding.capi import (
    CalibrationOptions,
    CallOptions,
    PreparerOptions,
    RecordOptions,
    ScorerOptions,
    ShouldCancel,
    Text,
    text,
)
from support import BUILD, ROOT

import libreward

LIBRARY = BUILD / "libreward.so"
INCLUDE = ROOT / "libreward" / "include"
OK, ARGUMENT, CONFIG, MODEL, DEVICE, IO, OUT_OF_MEMORY, FORKED, CANCELLED, INTERNAL = range(10)

EXPORTS = """
    reward_version reward_error_message reward_config_parse reward_config_load reward_config_model
    reward_config_destroy reward_scorer_create reward_scorer_destroy reward_scorer_device
    reward_scorer_precision reward_scorer_score reward_scorer_score_batch reward_scorer_score_json
    reward_scorer_calibrate reward_scorer_config_hash reward_scorer_warnings
    reward_judge reward_result_destroy reward_json_destroy reward_config_yaml reward_config_with_weight
    reward_preparer_create reward_preparer_destroy reward_preparer_prepare_json
    reward_preparer_read_json reward_preparer_score_json reward_preparer_check_json
    reward_records_read_json reward_config_find_model
"""


class Value(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_double))


class Rollout(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("trace", Text),
        ("problem", Text),
        ("solutions", POINTER(Text)),
        ("solution_count", c_size_t),
        ("outcome", c_int64),
        ("group", Text),
        ("answer", Text),
        ("extra_terms", POINTER(Value)),
        ("extra_term_count", c_size_t),
    )


class Step(ctypes.Structure):
    _fields_ = (("start", c_size_t), ("end", c_size_t), ("reward", c_double))


class Result(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("reward", c_double),
        ("alignment_score", c_double),
        ("alignment_coverage", c_double),
        ("features", POINTER(Value)),
        ("feature_count", c_size_t),
        ("terms", POINTER(Value)),
        ("term_count", c_size_t),
        ("flags", POINTER(Value)),
        ("flag_count", c_size_t),
        ("steps", POINTER(Step)),
        ("step_count", c_size_t),
        ("details", c_void_p),
        ("process_reward", c_double),
        ("advantage", c_double),
        ("step_advantages", POINTER(c_double)),
        ("likely_error", POINTER(Step)),
    )


STRUCTS = {
    "reward_text": Text,
    "reward_scorer_options": ScorerOptions,
    "reward_call_options": CallOptions,
    "reward_preparer_options": PreparerOptions,
    "reward_record_options": RecordOptions,
    "reward_calibration_options": CalibrationOptions,
    "reward_rollout": Rollout,
    "reward_value": Value,
    "reward_step": Step,
    "reward_result": Result,
}

PROBLEM = "What is half of ten, plus one?"
SOLUTION = "Half of ten is five. One more is six."
TRACE = "Ten ÷ two is five. Adding one gives six."


def rollout(trace=b"", **members):
    gold = (Text * 1)(text(SOLUTION.encode()))
    made = Rollout(sizeof(Rollout), text(trace), text(PROBLEM.encode()), gold, 1)
    for name, value in members.items():
        setattr(made, name, value)
    return made


@pytest.fixture(scope="module")
def c():
    library = ctypes.CDLL(str(LIBRARY))
    for name in (
        "version",
        "error_message",
        "config_model",
        "config_yaml",
        "scorer_device",
        "scorer_precision",
    ):
        getattr(library, f"reward_{name}").restype = c_char_p
    return library


@pytest.fixture(scope="module")
def scorer(c):
    handle = c_void_p()
    assert c.reward_scorer_create(None, None, byref(handle)) == OK, c.reward_error_message()
    yield handle
    c.reward_scorer_destroy(handle)


@pytest.fixture
def score(c, scorer):
    """Calls reward_scorer_score_batch on places that hold garbage, and gives the status and the places."""
    given = []

    def call(*rollouts, options=None):
        count = len(rollouts)
        results = (POINTER(Result) * count)(*[ctypes.cast(1, POINTER(Result))] * count)
        batch = (Rollout * count)(*rollouts)
        status = c.reward_scorer_score_batch(
            scorer, batch, c_size_t(count), options and byref(options), results
        )
        given.extend(results)
        return status, results

    yield call
    for result in given:
        c.reward_result_destroy(result)


def test_exactly_the_header_is_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True)
    declared = re.findall(r"^REWARD_API [^(]*?(\w+)\(", (INCLUDE / "libreward/reward.h").read_text(), re.M)
    assert sorted(listing.split()) == sorted(declared) == sorted(EXPORTS.split())


def test_soname_follows_the_abi_version():
    assert "soname: [libreward.so.1]" in subprocess.check_output(["readelf", "-d", LIBRARY], text=True)


def test_header_is_c99_and_keeps_its_layouts_and_numbers():
    statuses = "ARGUMENT CONFIG MODEL DEVICE IO OUT_OF_MEMORY FORKED CANCELLED INTERNAL"
    facts = [f"REWARD_ERROR_{name} == {number}" for number, name in enumerate(statuses.split(), start=1)]
    for name, struct in STRUCTS.items():
        facts.append(f"sizeof({name}) == {sizeof(struct)}")
        for member, _ in struct._fields_:
            field = getattr(struct, member)
            facts.append(f"offsetof({name}, {member}) == {field.offset}")
            facts.append(f"sizeof((({name}*)0)->{member}) == {field.size}")
    source = "#include <libreward/reward.h>\n"
    source += "".join(f"typedef char fact{i}[{fact} ? 1 : -1];\n" for i, fact in enumerate(facts))
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{INCLUDE}"]
    compiled = subprocess.run(["cc", *flags, "-xc", "-"], input=source, text=True, capture_output=True)
    assert compiled.returncode == 0, compiled.stderr


@pytest.mark.parametrize(("outcome", "verdict"), [(0, None), (1, True), (-1, False)])
def test_structs_and_json_give_the_same_result(score, python_scorer, outcome, verdict):
    record = {"trace": TRACE, "problem": PROBLEM, "solutions": [SOLUTION], "outcome": verdict}
    [expected] = python_scorer.score([record], steps=True)
    status, [pointer] = score(rollout(TRACE.encode(), outcome=outcome))
    result = pointer.contents
    assert (status, result.struct_size, result.reward) == (OK, sizeof(Result), expected["reward"])
    assert {"score": result.alignment_score, "coverage": result.alignment_coverage} == expected["alignment"]
    for kind in ("feature", "term", "flag"):
        values = getattr(result, f"{kind}s")[: getattr(result, f"{kind}_count")]
        assert {value.name.decode(): value.value for value in values} == expected[f"{kind}s"]
    in_bytes = [
        (TRACE.encode()[s.start : s.end].decode(), s.reward) for s in result.steps[: result.step_count]
    ]
    assert in_bytes == [(TRACE[s["start"] : s["end"]], s["reward"]) for s in expected["step_rewards"]]


@pytest.fixture(scope="module")
def python_scorer():
    return libreward.Scorer()


def test_single_call_equals_batch(c, scorer, score):
    _, batch = score(rollout(b"No idea."), rollout(TRACE.encode()))
    single = POINTER(Result)()
    assert c.reward_scorer_score(scorer, byref(rollout(TRACE.encode())), None, byref(single)) == OK
    assert single.contents.reward == batch[1].contents.reward != batch[0].contents.reward
    c.reward_result_destroy(single)


def test_empty_batch_needs_no_arrays(c, scorer):
    assert c.reward_scorer_score_batch(scorer, None, c_size_t(0), None, None) == OK


@pytest.mark.parametrize("first", [b"ok\xed\xa0\x80bad", b"a\0b", b"\xff\xfe x", b"cut \xe2\x82"])
def test_any_bytes_get_a_finite_reward_and_byte_spans(score, first):
    trace = first + b"\nThe end."
    status, [result] = score(rollout(trace))
    assert status == OK
    assert math.isfinite(result.contents.reward)
    last = result.contents.steps[result.contents.step_count - 1]
    assert trace[last.start : last.end] == b"The end."


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"struct_size": 0}, b"rollouts[1].struct_size is 0"),
        ({"struct_size": sizeof(Rollout) + 8}, b"rollouts[1].struct_size"),
        ({"problem": Text(None, 3)}, b"rollouts[1].problem.data is null"),
        ({"problem": Text(b"x", 2**63)}, b"rollouts[1].problem is longer than 16 MiB"),
        ({"solutions": None}, b"rollouts[1].solutions is null"),
        ({"outcome": 2}, b"rollouts[1].outcome"),
    ],
)
def test_bad_rollout_leaves_nothing_to_free_and_a_usable_scorer(c, score, members, cause):
    status, results = score(rollout(), rollout(**members))
    assert status == ARGUMENT
    assert cause in c.reward_error_message()
    assert not any(results)
    assert score(rollout())[0] == OK


def test_null_arguments(c, scorer):
    out = byref(c_void_p())
    statuses = [
        c.reward_config_parse(Text(None, 1), out),
        c.reward_config_parse(Text(), None),
        c.reward_config_load(None, out),
        c.reward_scorer_create(None, None, None),
        c.reward_scorer_create(None, byref(ScorerOptions()), out),
        c.reward_scorer_score(None, byref(rollout()), None, out),
        c.reward_scorer_score(scorer, None, None, out),
        c.reward_scorer_score(scorer, byref(rollout()), None, None),
        c.reward_scorer_score(scorer, byref(rollout()), byref(CallOptions()), out),
        c.reward_scorer_calibrate(None, Text(), None, None, out),
        c.reward_scorer_score_json(None, Text(), None, out),
        c.reward_scorer_score_json(scorer, Text(None, 1), None, out),
        c.reward_scorer_score_json(scorer, Text(), None, None),
        c.reward_config_with_weight(None, c_double(0), out),
        c.reward_preparer_create(None, out),
        c.reward_preparer_create(byref(PreparerOptions()), out),
        c.reward_preparer_create(
            byref(PreparerOptions(sizeof(PreparerOptions), b"gold", field_count=1)), out
        ),
        c.reward_preparer_prepare_json(None, Text(), 0, out),
        c.reward_preparer_read_json(None, Text(), None, out),
        c.reward_records_read_json(None, Text(), None, out),
        c.reward_config_find_model(None),
        c.reward_preparer_check_json(None, Text(), None),
        c.reward_preparer_score_json(None, scorer, Text(), None, None, out),
    ]
    assert c.reward_config_yaml(None) is None
    assert statuses == [ARGUMENT] * len(statuses)
    assert (
        c.reward_config_model(None) is c.reward_scorer_device(None) is c.reward_scorer_precision(None) is None
    )
    for kind in ("config", "scorer", "result", "json", "preparer"):
        getattr(c, f"reward_{kind}_destroy")(None)


def test_failures_have_their_own_status_and_leave_null(c):
    config, made = c_void_p(1), c_void_p(1)
    assert c.reward_config_parse(text(b"modle: x"), byref(config)) == CONFIG
    assert b"modle" in c.reward_error_message()
    assert config.value is None

    assert c.reward_config_parse(text(b"model: /no/such/model"), byref(config)) == OK
    assert c.reward_config_model(config) == b"/no/such/model"
    assert c.reward_scorer_create(config, None, byref(made)) == MODEL
    assert made.value is None
    c.reward_config_destroy(config)

    assert (
        c.reward_scorer_create(None, byref(ScorerOptions(sizeof(ScorerOptions), b"cuda:99")), byref(made))
        == DEVICE
    )


def test_message_belongs_to_the_thread(c):
    assert c.reward_config_load(None, byref(c_void_p())) == ARGUMENT
    with ThreadPoolExecutor(1) as other_thread:
        assert other_thread.submit(c.reward_error_message).result() == b""
    assert c.reward_error_message() == b"path is null"


def test_cancelling_leaves_a_usable_scorer(score):
    options = CallOptions(sizeof(CallOptions), ShouldCancel(lambda user_data: user_data == 7), 7)
    endless = [rollout(f"Step {i} of many.".encode()) for i in range(20_000)]
    status, results = score(*endless, options=options)
    assert status == CANCELLED
    assert not any(results)
    assert score(rollout(TRACE.encode()))[0] == OK
