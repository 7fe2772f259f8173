"""The way from a record to a rollout, which needs no model."""

import json

import pytest
from libreward.binding.preparer import Preparer
from support import write_jsonl

import libreward

PROBLEM, SOLUTION = "What is half of ten, plus one?", "Half of ten is five. One more is six."
TRACE = "Halving gives five.\n\nAdding one gives \\boxed{6}."


def prepared(record, preparer=None, **options):
    [rollout] = (preparer or Preparer()).prepare([record], **options)
    return rollout


def say(role, content, **others):
    return {"role": role, "content": content, **others}


def test_one_call_gives_what_preparing_and_then_scoring_gives(tmp_path):
    gold = write_jsonl(tmp_path / "gold", [{"id": 1, "question": PROBLEM, "solution": SOLUTION, "answer": 6}])
    preparer, scorer = (
        Preparer(gold, {"problem": "question", "solutions": "solution"}),
        libreward.Scorer("fast"),
    )
    records = [
        {"response": TRACE + "<|im_end|>", "dataset_row": {"index": 1}},
        {"query": PROBLEM + " It is \\boxed{7}.", "prompt": PROBLEM},
        {"trace": TRACE, "id": 1, "outcome": 0.25},
        {"trace": TRACE, "id": 1, "outcome": "abstain"},
        {"trace": TRACE, "problem": "A validation problem.", "answer": 6},
    ]
    how = {"fields": {"id": "index"}, "judge": True}
    rollouts = preparer.prepare(records, **how)
    scored = preparer.score(scorer, records, steps=True, rollouts=True, **how)
    assert [one["rollout"] for one in scored] == rollouts
    assert [one["result"] for one in scored] == scorer.score(rollouts, steps=True)
    assert [one["outcome"] for one in scored] == [1, 0, 0.25, None, 1]
    assert [one["result"]["flags"]["gold_free"] for one in scored] == [False] * 4 + [True]
    assert (rollouts[0]["trace"], rollouts[0]["solutions"]) == (TRACE, [SOLUTION])
    assert "rollout" not in preparer.score(scorer, records[:1])[0]
    with pytest.raises(libreward.InputError, match="no `problem` field"):
        scorer.score([{"trace": TRACE, "question": PROBLEM, "solutions": SOLUTION}])


@pytest.mark.parametrize(
    ("record", "advice"),
    [
        ({"question": PROBLEM, "solutions": SOLUTION}, "fields={'problem': 'question'}"),
        ({"question": PROBLEM, "group": 1}, "fields={'problem': 'question'}"),
        ({"dataset_row": {"problem": PROBLEM, "solution": SOLUTION}}, "fields={'solutions': 'solution'}"),
    ],
)
def test_gold_under_another_name_is_not_dropped(record, advice):
    with pytest.raises(libreward.InputError) as error:
        prepared(record | {"trace": TRACE})
    assert advice in str(error.value)


def test_a_datasets_row_supplies_only_gold_and_what_the_map_names():
    row = {"answer": SOLUTION, "outcome": 0, "group": "algebra", "response": "No.", "meta": {"uid": 7}}
    record = {"response": TRACE, "answer": "6", "prompt": PROBLEM, "dataset_row": row}
    rollout = prepared(record, fields={"solutions": "answer", "group": "meta.uid"})
    assert rollout == {
        "id": None,
        "trace": TRACE,
        "problem": PROBLEM,
        "solutions": [SOLUTION],
        "answer": "6",
        "outcome": None,
        "correct": True,
        "group": "7",
    }
    validation = prepared(record | {"dataset_row": {}}, fields={"solutions": "answer"})
    assert validation["solutions"] == []
    assert "group" not in prepared(record)
    assert prepared({"trace": "", "dataset_row": {"solution": SOLUTION}}, Preparer(gold_free=True))


@pytest.mark.parametrize(
    ("given", "read"), [(0.5, 0.5), ("0.5", 0.5), (-1, 0), (False, 0), (1.0, 1), (1e-9, 1e-9)]
)
def test_outcomes(given, read):
    assert prepared({"trace": TRACE, "answer": 6, "outcome": given}, judge=True)["outcome"] == read


@pytest.mark.parametrize(
    "bad", [{"outcome": 1.5}, {"outcome": -0.5}, {"outcome": "nan"}, {"extra_terms": {"prm": "high"}}]
)
def test_bad_values_are_named(bad):
    with pytest.raises(libreward.InputError, match=f"`{next(iter(bad))}` must be"):
        prepared({"trace": TRACE} | bad)


@pytest.mark.parametrize(
    ("row", "fields", "message"),
    [
        ({"problem": PROBLEM, "answer": 6}, {"solutions": "soltion"}, "no row of the dataset has `soltion`"),
        ({"problem": PROBLEM, "solution": "\\frac{1}{2}"}, {"solutions": "solution"}, "is a bare answer"),
        ({"problem": PROBLEM, "solution": "6"}, {}, "Try fields={'answer': 'solution'}"),
    ],
)
def test_check_finds_a_wrong_set_up(row, fields, message):
    with pytest.raises(libreward.InputError, match=message):
        Preparer().check([{"dataset_row": row}], fields=fields, judge=True)


def test_check_passes_gaps_but_not_a_gold_file_of_other_problems(tmp_path):
    preparer = Preparer(
        write_jsonl(tmp_path / "gold", [{"question": PROBLEM, "answer": 6}]), {"problem": "question"}
    )
    preparer.check([{"prompt": PROBLEM}, {"prompt": "Two?"}], fields={"problem": "question"}, judge=True)
    with pytest.raises(libreward.InputError, match="no row of the dataset is in"):
        preparer.check([{"prompt": "Two?"}])


@pytest.mark.parametrize(
    "reply",
    [
        say("user", "Are you sure?"),
        say("user", "That is wrong. Find the mistake."),
        say("user", "<tool_response>What: 5</tool_response>"),
        say("user", [{"type": "tool_result", "content": "5"}]),
        say("user", "再检查一下。"),
        say("environment", "5"),
    ],
)
@pytest.mark.parametrize("known", [{}, {"problem": PROBLEM}])
def test_later_turns_lose_no_work_and_worked_examples_add_none(reply, known):
    example = [say("system", "Be brief."), say("user", "What is 1 + 1?"), say("assistant", "Two.")]
    work = [say("user", PROBLEM), say("Assistant", "Five."), reply, say("model", "Six.")]
    for messages in (work, example + work):
        rollout = prepared({"messages": messages} | known)
        assert (rollout["trace"], rollout["problem"]) == ("Five.\n\nSix.", PROBLEM)


@pytest.mark.parametrize(
    "message",
    [
        say(
            "assistant",
            "Five.",
            reasoning_content="Hm.",
            tool_calls=[
                {"id": "x1", "type": "function", "function": {"name": "add", "arguments": '{"a":1}'}}
            ],
        ),
        say("assistant", "Five.", thinking="Hm.", function_call={"name": "add", "arguments": {"a": 1}}),
        say(
            "assistant",
            [
                {"type": "thinking", "thinking": "Hm."},
                {"type": "text", "text": "Five."},
                {"type": "tool_use", "id": "x2", "name": "add", "input": {"a": 1}},
            ],
        ),
        {
            "role": "model",
            "parts": [
                {"thought": True, "text": "Hm."},
                {"text": "Five."},
                {"functionCall": {"name": "add", "args": {"a": 1}}},
            ],
        },
    ],
)
def test_thinking_and_tool_calls_are_part_of_the_trace(message):
    call = '<tool_call>\n{"name": "add", "arguments": {"a":1}}\n</tool_call>'
    assert prepared({"trace": [message]})["trace"] == f"<think>\nHm.\n</think>\n\nFive.\n\n{call}"


def test_a_malformed_tool_call_is_kept_too():
    calls = ["x" * 1000, {"code": "y" * 1000}]
    assert len(prepared({"trace": [say("assistant", None, tool_calls=calls)]})["trace"]) > len(
        json.dumps(calls)
    )


def test_a_chat_without_the_policy_names_its_unknown_role():
    with pytest.raises(libreward.InputError, match='the role "solver" is unknown'):
        prepared({"messages": [say("user", PROBLEM), say("solver", TRACE)]})


def test_only_the_chat_tokens_of_a_template_are_free():
    turn = "Let me run the code for the next case, and then compare the two results once more.<|im_end|>\n"
    assert "<|" not in prepared({"response": turn * 100})["trace"]
    for token in ("<|im_end|>", "<pad>", "<|im_start|>assistant\n"):
        assert prepared({"response": TRACE + token * 20_000})["trace"].count(token) > 19_950
