"""Files in the shapes that people have them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from support import BUILD, DATA, needs_data, read_jsonl, write_jsonl

import libreward

ENTRY_POINT = Path(sys.executable).parent / "reward"
FOUND = DATA / "as-found"
PROBLEM, SOLUTION = "What is half of ten, plus one?", "Half of ten is five. One more is six."
TRACE = "Halving gives five.\n\nAdding one gives six."
GOLD = {"problem": PROBLEM, "solutions": [SOLUTION]}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer("fast")


def write(name, *records):
    return write_jsonl(Path(name), list(records))


def reward(*arguments, program=BUILD / "reward"):
    return subprocess.run([program, *arguments, "--config=fast"], capture_output=True, text=True)


def following_advice(*arguments):
    """Runs the command, adding the options that each message suggests until it suggests none."""
    for _ in range(4):
        run = reward(*arguments)
        advice = re.findall(r"--field (\w+=[\w.]*)", run.stdout + run.stderr) if run.returncode else []
        if not advice:
            break
        arguments += tuple(f"--field={assignment}" for assignment in advice)
    return run


def results_of(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def say(role, content, **others):
    return {"role": role, "content": content, **others}


def test_every_shape_of_a_rollout_scores_as_the_plain_one(scorer):
    steps = TRACE.split("\n\n")
    example = [say("system", "Be brief."), say("user", ""), say("assistant", "A worked example.")]
    shapes = [
        GOLD | {"steps": steps},
        GOLD | {"out": {"text": TRACE}},
        GOLD | {"out": {"text": [say("assistant", steps[0]), say("tool", "5"), say("assistant", steps[1])]}},
        {"solutions": SOLUTION, "prompt": [say("user", [{"type": "text", "text": PROBLEM}])], "trace": TRACE},
        {"solutions": SOLUTION, "messages": [*example, say("user", PROBLEM), say("assistant", TRACE)]},
        {
            "solutions": SOLUTION,
            "trace": [{"from": "human", "value": PROBLEM}, {"from": "gpt", "value": TRACE}],
        },
    ]
    run = reward("score", write("in.txt", *shapes), "--field", "trace=out.text")
    assert results_of(run) == scorer.score([GOLD | {"trace": TRACE}]) * len(shapes)


def test_list_of_responses_gives_a_result_for_each_with_its_own_outcome(scorer):
    row = {"idx": 3, "question": PROBLEM, "solution": SOLUTION, "response": [TRACE, "No."], "ok": ["true", 0]}
    run = following_advice("score", write("in.jsonl", row), "--field", "outcome=ok")
    pairs = [(TRACE, True), ("No.", False)]
    assert results_of(run) == scorer.score(GOLD | {"id": 3, "trace": t, "outcome": o} for t, o in pairs)


def test_gold_is_joined_by_the_problem_inside_the_prompt_and_one_map_serves_both_files(scorer):
    other = {"question": "What is one plus one?", "solution": "It is two."}
    rows = [
        {"question": PROBLEM, "solution": text, "answer": n} for text, n in [(SOLUTION, "06"), ("Six.", 6)]
    ]
    prompt = f"Example: {other['question']} Two.\nNow: {PROBLEM.replace(' ', '  ')}\nThink first."
    rollouts = write("in.jsonl", {"id": 5, "prompt": prompt, "solution": TRACE})
    fields = ["--field=trace=solution", "--field=solutions=solution", "--field=problem=question"]
    run = reward("score", rollouts, "--gold", write("gold.jsonl", other, *rows), *fields)
    expected = {"id": 5, "trace": TRACE, "problem": PROBLEM, "solutions": [SOLUTION, "Six."]}
    assert results_of(run) == scorer.score([expected])


@pytest.mark.parametrize(
    ("rollout", "options", "message"),
    [
        (
            {"trace": "", "solution": SOLUTION},
            [],
            "no `solutions` field; the record has `solution`, `trace`. Try",
        ),
        ({"trace": "", "solutions": "x", "question": "y"}, [], "Try --field problem=question"),
        ({"code": ["a", "b"]}, ["--field=trace=code"], "--field steps=code if it holds one trace's steps"),
        ({"trace": ""}, ["--field=outcome=corect"], "no record has `corect`"),
        ({"trace": ""}, ["--field=completion=trace"], "FIELD is one of trace"),
        ({"traces": ["a", "b"], "outcome": [1]}, [], "`outcome` needs one value per trace"),
        ({"trace": "", "id": 0, "problem": "Nine?"}, ["--gold=gold"], "id 0 belongs to another problem"),
        ({"trace": "", "problem": "Two?"}, ["--gold=gold"], "different answers, on lines 2 and 3"),
        ({"trace": "", "problem": "Nine?"}, ["--gold=gold"], "its problem is not in gold"),
    ],
)
def test_what_would_be_misread_is_an_error(rollout, options, message):
    two = {"problem": "Two?", "solutions": ["x"]}
    write("gold", GOLD | {"id": 0}, two | {"answer": 2}, two | {"answer": 3})
    run = reward("score", write("in.jsonl", rollout), *options)
    assert run.returncode == 1
    assert message in run.stderr


def test_a_header_in_capitals_names_the_group_only_if_it_names_the_trace_so(scorer):
    row = GOLD | {"trace": TRACE, "group": 1, "outcome": 1, "extra_terms": {"prm": 0.5}}
    assert scorer.score([{name.title(): value for name, value in row.items()}]) == scorer.score([row])
    assert "advantage" not in scorer.score([{"trace": TRACE, "Group": "Algebra"}])[0]


def test_parquet_as_verl_stores_it(scorer):
    row = {"prompt": [say("user", PROBLEM)], "reward_model": {"ground_truth": "6"}, "image": b"\xff"}
    row |= {"extra_info": {"solution": SOLUTION}}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), "train.parquet")
    pyarrow.parquet.write_table(pyarrow.table({"problem": [PROBLEM], "trace": [TRACE]}), "rollouts")
    fields = "--field solutions=extra_info.solution"
    assert fields in reward("check", "train.parquet", program=ENTRY_POINT).stdout
    run = reward("score", "rollouts", "--gold", "train.parquet", *fields.split(), program=ENTRY_POINT)
    assert results_of(run) == scorer.score([GOLD | {"trace": TRACE}])

    assert "Parquet needs the `reward` command that pip installs" in reward("check", "rollouts").stderr
    Path("cut").write_bytes(Path("rollouts").read_bytes()[:-9])
    assert "cut: cannot read it as Parquet" in reward("check", "cut", program=ENTRY_POINT).stderr


@needs_data
@pytest.mark.parametrize(
    ("name", "ready"),
    [
        ("aimo_validation_aime.jsonl", "2 of 2"),
        ("deepscaler_train_aime.json", "3 of 3"),
        ("math500_test.jsonl", "3 of 3"),
        ("nemo_skills_aime25_test.txt", "3 of 3"),
        ("qwen25math_math_cot_100.jsonl", "3 of 3"),
    ],
)
def test_public_problem_files(name, ready):
    assert f"{ready} rows are ready" in following_advice("check", FOUND / name).stdout


@needs_data
def test_public_file_of_steps(scorer):
    path = FOUND / "processbench_gsm8k.json"
    expected = scorer.score(
        row | {"trace": "\n\n".join(row["steps"])} for row in json.loads(path.read_text())
    )
    assert results_of(reward("score", path)) == expected


@needs_data
def test_public_file_of_response_lists(scorer):
    row = read_jsonl(FOUND / "qwen25math_math_cot_100.jsonl")[1]
    gold = {"id": row["idx"], "problem": row["question"], "solutions": row["solution"]}
    expected = scorer.score(gold | {"trace": trace} for trace in row["response"])
    assert results_of(following_advice("score", write("in.jsonl", row))) == expected


@needs_data
def test_public_files_that_share_only_the_problem(scorer):
    row = read_jsonl(FOUND / "qwq_aime25.jsonl")[0]
    row["completion"] = row["completion"][:600]
    gold = FOUND / "nemo_skills_aime25_test.txt"
    plain = {"id": row["id"], "trace": row["completion"], "problem": row["instruction"]}
    expected = scorer.score([plain | {"solutions": read_jsonl(gold)[1]["reference_solution"]}])
    assert results_of(following_advice("score", write("in.jsonl", row), "--gold", gold)) == expected
