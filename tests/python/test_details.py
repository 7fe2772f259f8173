"""A rollout's details are the same from the C ABI, Python and `reward score`."""

import ctypes
import itertools
import json
import math
import subprocess
from ctypes import POINTER, byref, c_char_p, c_double, c_int64, c_size_t, c_void_p, sizeof

import numpy as np
import pytest
from libreward.binding.capi import CallOptions, ShouldCancel, Text, text
from support import BUILD, ROOT, read_jsonl

import libreward

EXAMPLES = ROOT / "examples" / "rollouts.jsonl"
# Each step shares a topic with the next, and the last with the first: a loop that no rounding closes.
TOPICS = ["primes", "triangles", "dice", "trains", "logarithms", "chess", "primes"]
RING = "\n".join(f"Consider {one} and {other}." for one, other in itertools.pairwise(TOPICS))


def struct(**members: type) -> type[ctypes.Structure]:
    return type("Struct", (ctypes.Structure,), {"_fields_": list(members.items())})


def array(element: type) -> type[ctypes.Structure]:
    return struct(data=POINTER(element), count=c_size_t)


Values = array(struct(name=c_char_p, value=c_double))
Bars = array(struct(birth=c_double, death=c_double))
Pairs = array(struct(step=c_size_t, gold_step=c_size_t, similarity=c_double))
Details = struct(struct_size=c_size_t, topology=Values, graph=Values, h0=Bars, h1=Bars, pairs=Pairs)
Result = struct(struct_size=c_size_t, scores=c_double * 3, lists=Values * 4, details=POINTER(Details))
Rollout = struct(struct_size=c_size_t, trace=Text, problem=Text, solutions=array(Text), outcome=c_int64)


def rows(listed: ctypes.Structure) -> list[list]:
    return [[getattr(row, name) for name, _ in row._fields_] for row in listed.data[: listed.count]]


@pytest.fixture(scope="module")
def scorer() -> libreward.Scorer:
    return libreward.Scorer(device="cpu")


def test_the_c_struct_holds_what_the_json_does(scorer: libreward.Scorer) -> None:
    record = read_jsonl(EXAMPLES)[0] | {"trace": RING}
    expected = scorer.score([record], details=True)[0]["details"]
    library = ctypes.CDLL(str(BUILD / "libreward.so"))
    handle, result = c_void_p(), POINTER(Result)()
    assert library.reward_scorer_create(None, None, byref(handle)) == 0
    gold = (Text * 1)(text(record["solutions"][0].encode()))
    rollout = Rollout(
        sizeof(Rollout), text(record["trace"].encode()), text(record["problem"].encode()), (gold, 1)
    )
    options = CallOptions(sizeof(CallOptions), ShouldCancel(), None, False, True)
    assert library.reward_scorer_score(handle, byref(rollout), byref(options), byref(result)) == 0
    library.reward_scorer_destroy(handle)

    details = result.contents.details.contents
    assert details.struct_size == sizeof(Details)
    for group, count in (("topology", 28), ("graph", 6)):
        assert {name.decode(): value for name, value in rows(getattr(details, group))} == expected[group]
        assert len(expected[group]) == count
    assert rows(details.h0) == [[birth, death or math.inf] for birth, death in expected["h0"]]
    assert rows(details.h1) == expected["h1"] != []
    assert rows(details.pairs) == [list(pair.values()) for pair in expected["pairs"]] != []
    library.reward_result_destroy(result)


def test_details_come_on_request_and_change_nothing_else(scorer: libreward.Scorer) -> None:
    records = read_jsonl(EXAMPLES)
    detailed = scorer.score(records, details=True)
    printed = subprocess.check_output([BUILD / "reward", "score", EXAMPLES, "--details", "--device", "cpu"])
    assert list(map(json.loads, printed.splitlines())) == detailed
    for record, result, plain in zip(records, detailed, scorer.score(records), strict=True):
        details = result.pop("details")
        assert result == plain
        assert details["trace"] == record["trace"]
        table = np.array(details["similarities"])
        assert table.shape == (result["steps"], len(details["gold_steps"]))
        similarities = [pair["similarity"] for pair in details["pairs"]]
        assert np.mean(similarities) == pytest.approx(result["alignment"]["score"])
        assert [table[pair["step"], pair["gold_step"]] for pair in details["pairs"]] == pytest.approx(
            similarities, abs=6e-4
        )


@pytest.mark.parametrize("trace", ["", "One.", "\0\ud800 é"])
def test_a_trace_with_next_to_nothing_has_finite_details(scorer: libreward.Scorer, trace: str) -> None:
    details = scorer.score([{"trace": trace}], details=True)[0]["details"]
    assert details["topology"].pop("h0_count") == len(details["h0"]) == bool(trace)
    assert {*details["topology"].values(), *details["graph"].values()} == {0}
    assert details["pairs"] == details["gold_steps"] == details["similarities"] == []


def test_a_looping_trace_has_no_table_of_similarities(scorer: libreward.Scorer) -> None:
    looping = {"trace": "Wait. No. " * 20_000, "solutions": ["Add them. " * 60]}
    details = scorer.score([looping], details=True)[0]["details"]
    assert details["similarities"] is None
    assert (len(details["pairs"]), details["graph"]["loop_count"]) == (60, 19_999)
