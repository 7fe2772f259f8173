"""The record reader that the program and the C ABI share, through reward_scorer_score_json."""

import ctypes
import json
import re

import pytest
from libreward.binding import capi

import libreward

FIRST = b'{"id": "a", "trace": "Add one.\\nSo {six\\"].", "solutions": ["It is six."]}'
SECOND = b'{"id": 2, "trace": "No idea."}'
BOM = b"\xef\xbb\xbf"


@pytest.fixture(scope="module")
def score():
    scorer, library = libreward.Scorer("fast"), capi.library()
    options = capi.CallOptions(ctypes.sizeof(capi.CallOptions), json_step_rewards=1)

    def call(data):
        out = capi.Handle(library.reward_json_destroy)
        capi.check(
            library.reward_scorer_score_json(scorer._handle, capi.text(data), options, ctypes.byref(out))
        )
        return [json.loads(line) for line in ctypes.string_at(out).splitlines()]

    return call


@pytest.mark.parametrize(
    "data",
    [
        FIRST + b"\n" + SECOND,
        BOM + FIRST + b"\r\n" + SECOND + b"\r\n",
        BOM + FIRST + b"\n" + BOM + SECOND + b"\n",
        b"\n \t\n" + FIRST + b"\n\n\n" + SECOND + b"\n\n",
        b"[" + FIRST + b"," + SECOND + b"]",
        BOM + b"[\r\n" + FIRST + b"\r\n,\r\n" + SECOND + b"\r\n]\r\n",
        json.dumps([json.loads(FIRST), json.loads(SECOND)], indent=2).encode(),
        "\n".join(json.dumps(json.loads(record), indent=2) for record in (FIRST, SECOND)).encode(),
        FIRST.replace(b'["It is six."]', b'"It is six."') + b"\n" + SECOND,
        FIRST + b'\n{"id": 2, "trace": "No idea.", "problem": NaN, "loss": -Infinity, "correct": [{}]}',
    ],
)
def test_layout_changes_nothing(score, data):
    expected = score(FIRST + b"\n" + SECOND + b"\n")
    assert [result["id"] for result in expected] == ["a", 2]
    assert score(data) == expected


@pytest.mark.parametrize("data", [b"", b"\n", BOM, b"[]", b" [ ]\n"])
def test_no_records_give_no_results(score, data):
    assert score(data) == []


@pytest.mark.parametrize(
    ("spellings", "plain"),
    [(["1", "1.0", '"1"', '"true"', '"True"'], "true"), (["0", "-1", "-1.0", '"0"', '"false"'], "false")],
)
def test_spellings_of_an_outcome(score, spellings, plain):
    records = "\n".join(f'{{"trace": "No idea.", "outcome": {value}}}' for value in [plain, *spellings])
    expected, *others = score(records.encode())
    assert others == [expected] * len(spellings)


@pytest.mark.parametrize(
    "first",
    [
        rb"ok\ud800bad",
        rb"\udc00\ud800 \ud83d\ude00 \ud83d",
        rb"\\ud800 NaN \ud800",
        rb"a\u0000b",
        b"a\0b\tc\x1b",
        b"\xff\xfe x",
        b"cut \xf0\x9f\x98",
        b"\xed\xa0\x80 \xc3\xa9",
    ],
)
def test_spans_count_code_points_as_python_reads_the_record(score, first):
    data = b'{"trace": "' + first + b'\\nThe end."}'
    trace = json.loads(data.decode(errors="replace"), strict=False)["trace"]
    [result] = score(data)
    last = result["step_rewards"][-1]
    assert 0 <= result["reward"] <= 1
    assert (last["start"], last["end"]) == (len(trace) - len("The end."), len(trace))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"trace": "cut off', "malformed JSON: invalid string: missing closing quote"),
        (b'{"trace": "x"', "malformed JSON: unexpected end of input; expected '}'"),
        (b"{'trace': 'x'}", "malformed JSON"),
        (b'{"trace": "x", "n": 1e999}', "malformed JSON: number overflow"),
        (b'"just text"', "expected a JSON object"),
        (b'{"completion": "x", "id": 1}', "no `trace` field; the record has `completion`, `id`"),
        (b'{"trace": ["x"]}', '`trace` must hold text, not ["x"]'),
        (b'{"trace": "x", "solutions": [5]}', "`solutions` must hold text, not 5"),
        (b'{"trace": "x", "outcome": 2}', "`outcome` must be a number from 0 to 1, -1, true or false, not 2"),
        pytest.param(b'{"trace": "x", "n": ' + b"[" * 10**6, "nested more than 64 deep", id="deep"),
    ],
)
def test_error_names_line_and_cause(score, bad, cause):
    with pytest.raises(libreward.InputError, match=re.escape(f"rollouts:3: {cause}")):
        score(SECOND + b"\r\n\r\n" + bad + b"\n" + SECOND)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"[\n" + SECOND + b',\n{\n"trace": oops\n}]', "rollouts:4: malformed JSON"),
        (b"[\n" + SECOND, "rollouts:2: malformed JSON: expected ',' or ']'"),
        (b"[" + SECOND + b"]\n[" + SECOND + b"]", "rollouts:2: malformed JSON: text after the end"),
        (b"[" + SECOND + b",\n]", "rollouts:2: malformed JSON: a comma before"),
        (b"# Note\n" + SECOND, "rollouts:1: expected a JSON object, not '#'"),
        (SECOND.decode().encode("utf-16"), "in UTF-8"),
    ],
)
def test_broken_file(score, data, message):
    with pytest.raises(libreward.InputError, match=re.escape(message)):
        score(data)


@pytest.mark.parametrize(
    ("mebibytes", "cause"), [(16, "`trace` is longer than 16 MiB"), (128, "than 128 MiB")]
)
def test_size_limits(score, mebibytes, cause):
    with pytest.raises(libreward.InputError, match=cause):
        score(b'{"trace": "x' + b"x" * (mebibytes << 20) + b'"}')
