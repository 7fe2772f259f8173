"""`reward check`."""

import subprocess
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from support import BUILD, write_jsonl

PROBLEM, SOLUTION = "What is half of ten, plus one?", "Half of ten is five. One more is six."
ROW = {"problem": PROBLEM, "solutions": [SOLUTION], "answer": 6}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(rows, *options):
    command = [BUILD / "reward", "check", write_jsonl(Path("in"), rows), *options]
    run = subprocess.run(command, capture_output=True, text=True)
    return run.returncode, run.stdout.splitlines()


def test_the_summary_comes_first_and_then_the_rows_that_would_fail():
    rows = [
        ROW | {"answer": "It is 5 + 1.\n#### 6"},
        ROW | {"answer": " "},
        ROW | {"problem": " ", "solutions": ""},
    ]
    assert check(rows) == (
        1,
        [
            "1 of 3 rows are ready",
            "1 with no problem",
            "1 with no answer",
            "1 with no reference solution, which is fine: in a group, the right rollouts serve instead",
            "in:2: no answer",
            "in:3: no problem",
        ],
    )
    assert check(rows[:2], "--own-verifier") == (0, ["2 of 2 rows are ready"])


def test_a_whole_solution_for_an_answer_must_mark_its_result():
    work = "She starts with 5 pens and buys 1 more. So she has 5 + 1 = 6 pens."
    status, lines = check([ROW | {"answer": work}])
    assert (status, lines[-1]) == (1, "in:1: an answer that is a whole solution with no marked result")
    assert check([ROW | {"answer": work}], "--own-verifier")[0] == 0
    fit = [work + "\n#### 6", "all real numbers that are greater than 1 and not whole"]
    assert check([ROW | {"answer": answer} for answer in fit])[0] == 0


def test_a_long_list_goes_only_to_a_file():
    _, lines = check([{"problem": PROBLEM}] * 100)
    assert (len(lines), lines[-1]) == (14, "... and 90 more; -o FILE lists them all")
    check([{"problem": PROBLEM}] * 100, "-o", "rows.txt")
    assert Path("rows.txt").read_text().endswith("in:100: no answer\n")


def test_answers_alone_are_ready_also_as_a_gold_file():
    row = {"problem": PROBLEM, "answer": 6, "subject": "Arithmetic"}
    assert check([row])[0] == check([{"prompt": PROBLEM}], "--gold", write_jsonl(Path("gold"), [row]))[0] == 0


def test_solutions_that_would_go_unread_are_named():
    row = {"problem": PROBLEM, "answer": 6, "solution": SOLUTION}
    status, lines = check([row])
    assert (status, lines[1].endswith("Try --field solutions=solution")) == (1, True)
    assert check([row], "--gold-free")[0] == 0


def test_a_column_of_bare_answers_is_no_reference():
    rows = [{"prompt": PROBLEM, "solution": text} for text in ("6", "$\\frac{12}{2}$", "x = 6")]
    assert "Try --field answer=solution" in check(rows)[1][1]
    status, lines = check(rows, "--field=solutions=solution", "--own-verifier")
    assert (status, lines[1].startswith("3 with a bare answer for a solution")) == (1, True)
    assert check(rows, "--field=answer=solution")[0] == 0
    assert check([ROW, ROW, ROW | {"solutions": "$6$"}])[0] == 0


def test_a_row_that_the_gold_lacks_is_named():
    gold = write_jsonl(Path("gold"), [ROW])
    status, lines = check([{"prompt": PROBLEM}, {"prompt": "Two?", "answer": 2}], "--gold", gold)
    assert (status, lines[-1]) == (1, "in:2: no record in the gold file")


@pytest.mark.parametrize(
    "solution", ["Add one.\n" * 20_000, " ".join(map(str, range(200_000))), "a" * (5 << 20)], ids=len
)
def test_gold_over_the_limits_is_named_by_check_and_by_score(solution):
    rows = [ROW | {"trace": ""}, ROW | {"id": "long", "trace": "", "solutions": "We add it up. " + solution}]
    status, lines = check(rows)
    assert status == 1
    assert lines[-1].startswith("in:2: gold that is over the limits (a problem and its solutions")
    run = subprocess.run([BUILD / "reward", "score", "in"], capture_output=True, text=True)
    assert 'in:2 (id "long"): a problem and its solutions' in run.stderr


def test_verls_own_parquet_is_ready_as_it_is():
    row = {
        "data_source": "openai/gsm8k",
        "prompt": [{"role": "user", "content": PROBLEM + " Let's think step by step."}],
        "reward_model": {"style": "rule", "ground_truth": "6"},
        "extra_info": {"split": "train", "index": 0, "answer": SOLUTION + "\n#### 6", "question": PROBLEM},
    }
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), "train.parquet")
    command = [sys.executable, "-m", "libreward", "check", "train.parquet"]
    assert subprocess.check_output(command, text=True).startswith(
        "1 of 1 rows are ready\n1 with no reference"
    )
    command.append("--field=solutions=extra_info.answer")
    assert subprocess.check_output(command, text=True) == "1 of 1 rows are ready\n"


def test_what_needs_no_model_loads_no_libtorch():
    script = (
        "import sys; from libreward.binding.preparer import Preparer; Preparer().prepare([{'trace': ''}])\n"
    )
    script += "sys.exit('libtorch' in open('/proc/self/maps').read())"
    subprocess.run([sys.executable, "-c", script], check=True)
    rows = write_jsonl(Path("in"), [ROW | {"trace": "So \\boxed{6}."}])
    for arguments in (["--help"], ["check", rows], ["references", rows]):
        command = ["env", "LD_DEBUG=files", sys.executable, "-m", "libreward", *arguments]
        loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert ("libyaml-cpp" in loaded, "libtorch" in loaded) == (True, False)
