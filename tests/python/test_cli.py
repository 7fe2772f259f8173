"""`reward score`, as a user runs it."""

import contextlib
import fcntl
import json
import math
import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest
from libreward.__main__ import PYTHON_COMMANDS
from support import BUILD, ROOT, read_jsonl, wait_until

import libreward

PROGRAM = BUILD / "reward"
ENTRY_POINT = Path(sys.executable).parent / "reward"
GOLD = {
    "id": 7,
    "problem": "What is five plus one?",
    "solutions": ["One more than five is six."],
    "answer": 6,
}
ROLLOUT = {"id": "7", "trace": "Add one. So six."}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, *records):
    lines = [record if isinstance(record, str) else json.dumps(record) for record in records]
    Path(name).write_text("".join(line + "\n" for line in lines))
    return name


def score(*arguments, **options):
    """With the small model, which loads sooner."""
    config = [] if "--config" in arguments else ["--config", "fast"]
    return subprocess.run([PROGRAM, "score", *arguments, *config], capture_output=True, text=True, **options)


def failure(*arguments, **options):
    run = score(*arguments, **options)
    assert run.returncode == 1, run.stderr
    return run.stderr


def on_terminal(*arguments, columns):
    reader, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    shown = b""
    with subprocess.Popen([PROGRAM, "score", *arguments], stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # How a closed terminal says that it is at its end.
            while chunk := os.read(reader, 4096):
                shown += chunk
    os.close(reader)
    assert process.returncode == 0, shown
    return shown.decode()


def test_gold_is_joined_by_id_and_results_equal_python():
    own_gold = {**ROLLOUT, "id": 7.0, "solutions": ["It is six."]}
    gold = write("gold.jsonl", GOLD, {**GOLD, "id": "7", "answer": "6"})
    run = score(write("in.jsonl", ROLLOUT, own_gold), "--gold", gold, "--steps", "--threads", "1")
    assert (run.returncode, run.stderr) == (0, "")
    expected = libreward.Scorer("fast").score([GOLD | ROLLOUT, GOLD | own_gold], steps=True)
    assert [json.loads(line) for line in run.stdout.splitlines()] == expected


def test_empty_cut_off_and_invalid_traces_get_a_finite_reward():
    traces = [b'""', b"null", rb'"<think>So \\boxed{1"', b'"bad \xff\xc3"']
    Path("in.jsonl").write_bytes(b"\n".join(b'{"id": 7, "trace": %s}' % trace for trace in traces))
    assert score("in.jsonl", "--gold", write("gold.jsonl", GOLD), "-o", "out.jsonl").returncode == 0
    results = read_jsonl(Path("out.jsonl"))
    assert [math.isfinite(result["reward"]) for result in results] == [True] * len(traces)
    assert "step_rewards" not in results[0]
    assert sorted(os.listdir()) == ["gold.jsonl", "in.jsonl", "out.jsonl"]


def test_entry_point_answers_each_line_before_the_input_ends():
    with subprocess.Popen(
        [ENTRY_POINT, "score", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for name in ("a", "b"):
            process.stdin.write(json.dumps({**ROLLOUT, "id": name}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["id"] == name
    assert process.returncode == 0


def test_cache_changes_no_result():
    first, second = (score(write("in.jsonl", GOLD | ROLLOUT), "--cache", "vectors") for _ in range(2))
    assert os.listdir("vectors")
    assert json.loads(first.stdout) == json.loads(second.stdout)


def test_terminal_gets_a_table_and_progress_and_no_control_characters():
    hostile = {"id": "\x1b[2J\x9b\u202e", "trace": "Ring \x07\x1b]0;x\x07 twice.\n" + "Far too long " * 8}
    shown = on_terminal(write("in.jsonl", hostile, {"trace": ""}), "--steps", columns=70)
    assert "1 scored on" in shown
    rows = [line.split("\r\x1b[K")[-1] for line in shown.split("\r\n")[:-1]]
    assert all(row.isprintable() for row in rows)
    heading, first, ring, long, second = rows
    assert heading.split()[:3] == ["id", "reward", "steps"]
    assert len(heading) <= 70
    assert first.split()[2] == "2"
    assert "Ring \ufffd\ufffd]0;x\ufffd twice." in ring
    assert (len(long), long[-1]) == (70, "…")
    assert second.startswith("#2")


def test_error_keeps_the_old_output_and_the_finished_results():
    write("out.jsonl", "old")
    message = failure(write("in.jsonl", ROLLOUT, "", '{"trace": oops}'), "-o", "out.jsonl")
    assert "in.jsonl:3: malformed JSON" in message
    assert "out.jsonl.partial" in message
    assert Path("out.jsonl").read_text() == "old\n"
    assert [result["id"] for result in read_jsonl(Path("out.jsonl.partial"))] == ["7"]


def test_killed_run_leaves_nothing_under_the_final_name_and_resumes():
    rollouts = [GOLD | {"trace": f"Add {i}. So six."} for i in range(4)]
    command = [PROGRAM, "score", "-", "-o", "out.jsonl", "--config", "fast"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as process:
        print(*map(json.dumps, rollouts[:3]), sep="\n", file=process.stdin, flush=True)
        checksums = Path("out.jsonl.partial.resume")
        wait_until(lambda: checksums.exists() and checksums.stat().st_size == 3 * 16)
        assert "another run is writing it" in failure(write("in.jsonl", *rollouts), "-o", "out.jsonl")
        process.kill()
    assert not Path("out.jsonl").exists()
    with open("out.jsonl.partial", "a") as partial:
        partial.write('{"id": 7, "rew')

    assert "kept 3 results" in score("in.jsonl", "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_text() == score("in.jsonl").stdout
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize(
    ("second", "options", "kept"), [("Changed.", [], True), ("Second.", ["--steps"], False)]
)
def test_resuming_keeps_only_what_this_run_would_write(second, options, kept):
    failure(write("in.jsonl", ROLLOUT, {"trace": "Second."}, "oops"), "-o", "out.jsonl")
    write("in.jsonl", ROLLOUT, {"trace": second})
    assert ("kept 1 results" in score("in.jsonl", "-o", "out.jsonl", *options).stderr) == kept
    assert Path("out.jsonl").read_text() == score("in.jsonl", *options).stdout


def test_a_rerun_that_forgets_the_gold_loses_no_result():
    right = ("in.jsonl", "-o", "out.jsonl", "--gold", write("gold.jsonl", GOLD))
    write("in.jsonl", ROLLOUT, ROLLOUT, "oops")
    failure(*right)
    results = Path("out.jsonl.partial").read_text()
    assert "its results are now in" in failure(*right[:3])
    assert Path("out.jsonl.partial.1").read_text() == results
    write("in.jsonl", ROLLOUT, ROLLOUT)
    assert "kept 2 results" in score(*right).stderr
    assert Path("out.jsonl").read_text() == results
    assert not Path("out.jsonl.partial.1").exists()


def test_resuming_a_group_keeps_its_siblings_and_notices_a_change_in_any():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    rollouts = [
        {"problem": GOLD["problem"], "group": group, "trace": f"Add {i}. So {i + 6}.", "outcome": i % 3 == 0}
        for i, group in enumerate("aabcbcb")
    ]
    whole = score(write("in.jsonl", *rollouts)).stdout
    size = len("".join(whole.splitlines(keepends=True)[:4])) + 9
    failure("in.jsonl", "-o", "out.jsonl", preexec_fn=limit_file_size)
    assert "kept 4 results" in score("in.jsonl", "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_text() == whole

    failure("in.jsonl", "-o", "out.jsonl", preexec_fn=limit_file_size)
    write("in.jsonl", *rollouts[:-1], rollouts[-1] | {"outcome": False})
    assert "kept 2 results" in score("in.jsonl", "-o", "out.jsonl").stderr
    assert Path("out.jsonl").read_text() == score("in.jsonl").stdout


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.partial"])
def test_empty_input_replaces_no_results(name):
    assert "the input is empty" in failure(
        write("in.jsonl"), "-o", write(name, "old").removesuffix(".partial")
    )
    assert Path(name).read_text() == "old\n"


def test_a_misspelt_field_is_named_before_any_scoring():
    run = score(write("in.jsonl", ROLLOUT, ROLLOUT), "--field", "outcome=corect")
    assert (run.returncode, run.stdout, "no record has `corect`" in run.stderr) == (1, "", True)
    command = [PROGRAM, "score", "-", "--field", "outcome=corect"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        print(json.dumps(ROLLOUT), file=process.stdin, flush=True)
        assert "the first record has no `corect`" in process.stderr.readline()
        process.kill()


def test_full_disk_is_an_error():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    assert "/dev/full: cannot write: No space left" in failure(write("in.jsonl", ROLLOUT), "-o", "/dev/full")
    assert "out.jsonl: cannot write" in failure("in.jsonl", "-o", "out.jsonl", preexec_fn=limit_file_size)
    assert not Path("out.jsonl").exists()


def test_output_never_overwrites_an_input():
    rollouts, gold = write("in.jsonl.partial", ROLLOUT), write("gold.jsonl", GOLD)
    os.symlink(gold, "link")
    for output in (f"./{rollouts}", "in.jsonl", "link"):
        assert "would overwrite" in failure(rollouts, "--gold", gold, "-o", output)
    with open(rollouts) as redirected:
        assert "would overwrite" in failure("-", "-o", rollouts, stdin=redirected)
    assert read_jsonl(Path(rollouts)) + read_jsonl(Path(gold)) == [ROLLOUT, GOLD]


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([GOLD | {"id": 8}], 'in.jsonl:1: id "7" is not in gold.jsonl'),
        ([GOLD, GOLD | {"answer": 5}], "gold.jsonl:2: id 7 is also on line 1"),
        ([GOLD, {"solutions": []}], "gold.jsonl:2: gold is joined by id or problem, but there is no `id`"),
        ([{"id": 7, "solution": "x"}], "gold.jsonl:1: no `solutions` field; the record has `id`, `solution`"),
        ([], "gold.jsonl: the gold file has no records"),
    ],
)
def test_gold_errors(gold, message):
    assert message in failure(write("in.jsonl", ROLLOUT), "--gold", write("gold.jsonl", *gold))


@pytest.mark.parametrize(
    ("setting", "parts"),
    [("modle: x", ["my.yaml:2", "modle"]), ("model: /no/such/model", ["/no/such/model"])],
)
def test_config_errors(setting, parts):
    message = failure(write("in.jsonl", ROLLOUT), "--config", write("my.yaml", "threads: 1", setting))
    assert all(part in message for part in parts), message


def test_unreadable_input():
    assert "absent\ufffd[2J: cannot read: No such file" in failure("absent\x1b[2J")
    assert ".: cannot read: Is a directory" in failure(write("in.jsonl"), "--gold", ".")


@pytest.mark.parametrize("arguments", [[], ["scor"], ["score"], ["score", "-", "--gold", ""]])
def test_wrong_usage(arguments):
    run = subprocess.run([PROGRAM, *arguments], capture_output=True, stdin=subprocess.DEVNULL)
    assert (run.returncode, run.stdout) == (2, b"")
    assert b"--help" in run.stderr


def test_help_lists_the_python_commands_and_a_missing_extra_is_named():
    listed = subprocess.check_output([ENTRY_POINT, "--help"], text=True)
    assert all(f"\n  {command} " in listed for command in ("score", "check", *PYTHON_COMMANDS))
    script = "import sys; sys.modules['uvicorn'] = None; from libreward.__main__ import main; main()"
    command = [sys.executable, "-c", script, "serve", "--gold-free", "--port", "0"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    assert "uvicorn is not installed" in run.stderr
    assert "pip install 'libreward[serve]'" in run.stderr


def test_demo_ranks_the_good_rollout_first():
    assert (
        score(ROOT / "examples/rollouts.jsonl", "-o", "results.jsonl", "--config", "default").returncode == 0
    )
    rewards = {result["id"]: result["reward"] for result in read_jsonl(Path("results.jsonl"))}
    assert rewards.pop("good") > max(rewards.values())
    explained = subprocess.check_output(
        [sys.executable, ROOT / "examples/explain.py", "results.jsonl"], text=True
    )
    assert "1. good" in explained
    assert "repeated has more text that is repeated or off topic (focus)" in explained
    assert "rambling shows less work (substance)" in explained
