"""`reward generate` against a scripted server on loopback, and, in the long tests, against Ollama."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from libreward.commands import generate
from support import BUILD, Record, read_jsonl

PROBLEMS = [
    {
        "id": i,
        "problem": f"What is {i} plus {i}?",
        "solutions": [f"Double it. That gives {2 * i}."],
        "answer": 2 * i,
    }
    for i in range(3)
]
OUTPUT = Path("rollouts.jsonl")


def completion(**message: object) -> tuple[int, object]:
    return 200, {"choices": [{"message": message, "finish_reason": "stop"}]}


def echo(request: Record) -> tuple[int, object]:
    return completion(content=f"{request['messages'][-1]['content']} {request.get('seed')}")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            request | {"key": self.headers["Authorization"], "all": str(self.headers)}
        )
        status, body = self.server.answer(request)
        self.send_response(status)
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        pass


@pytest.fixture(autouse=True)
def in_folder_with_problems(tmp_path, monkeypatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("problems.jsonl").write_text("".join(json.dumps(problem) + "\n" for problem in PROBLEMS))


@pytest.fixture
def server() -> Iterator[ThreadingHTTPServer]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], echo
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def arguments(port: int, *more: str) -> list[str]:
    return [
        "problems.jsonl",
        "--model",
        "m",
        "--url",
        f"http://127.0.0.1:{port}/v1",
        "-o",
        str(OUTPUT),
        *more,
    ]


@pytest.fixture
def run(server) -> Callable[..., int]:
    return lambda *more: generate.main(arguments(server.server_port, *more))


def keys() -> list[tuple[int, int]]:
    return sorted((row["id"], row["sample"]) for row in read_jsonl(OUTPUT))


def all_keys(samples: int) -> list[tuple[int, int]]:
    return [(problem["id"], sample) for problem in PROBLEMS for sample in range(samples)]


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def interrupt_after(rows: int, arguments: list[str], how: signal.Signals) -> int:
    with subprocess.Popen([sys.executable, "-m", "libreward", "generate", *arguments]) as process:
        try:
            wait_until(lambda: OUTPUT.exists() and OUTPUT.read_bytes().count(b"\n") >= rows, 300)
        finally:
            process.send_signal(how)
    return process.returncode


def test_each_sample_gets_a_row_and_the_server_sees_only_the_problem(server, run) -> None:
    assert run("-n", "2", "--seed", "10", "--temperature", "0.6") == 0
    assert keys() == all_keys(2)
    for row in read_jsonl(OUTPUT):
        assert row.items() >= PROBLEMS[row["id"]].items()
        assert row["trace"] == f"{row['problem']} {10 + row['sample']}"
    for request in server.requests:
        system, user = request["messages"]
        assert system["content"].endswith("exactly as 'Final Answer: <number>'.")
        assert user["content"] in [problem["problem"] for problem in PROBLEMS]
        assert (request["model"], request["temperature"], "max_tokens" in request) == ("m", 0.6, False)


@pytest.mark.parametrize(
    ("message", "trace", "reasoning"),
    [
        ({"reasoning": "Hmm.", "content": "Two."}, "<think>\nHmm.\n</think>\nTwo.", "Hmm."),
        ({"reasoning_content": "Hmm.", "content": None}, "<think>\nHmm.\n</think>\n", "Hmm."),
        ({"content": "\ud800\0\u2028\n"}, "\ufffd\0\u2028\n", None),
        ({}, "", None),
    ],
)
def test_whatever_the_model_wrote_is_kept(server, run, message, trace, reasoning) -> None:
    server.answer = lambda _: completion(**message)
    assert run() == 0
    assert {(row["trace"], row["reasoning"]) for row in read_jsonl(OUTPUT)} == {(trace, reasoning)}


def test_requests_run_at_once(server, run) -> None:
    together = threading.Barrier(3, timeout=20)
    server.answer = lambda request: (together.wait(), echo(request))[1]
    assert run("-n", "2", "--concurrency", "3", "--retries", "0") == 0
    assert keys() == all_keys(2)


def test_a_busy_server_is_asked_again(server, run) -> None:
    server.answer = lambda request: {1: (429, {}), 2: (503, {})}.get(len(server.requests)) or echo(request)
    assert run("--concurrency", "1") == 0
    assert (keys(), len(server.requests)) == (all_keys(1), 5)


@pytest.mark.parametrize("failure", [(400, "too long"), (500, "too long"), (200, "too long")])
def test_a_failed_row_spares_the_others_and_is_made_next_time(server, run, capsys, failure) -> None:
    server.answer = lambda request: failure if "1 plus" in str(request) else echo(request)
    assert run() == 1
    assert keys() == [(0, 0), (2, 0)]
    assert "too long" in capsys.readouterr().err
    server.answer = echo
    assert run() == 0
    assert keys() == all_keys(1)


def test_an_unknown_model_stops_the_run_at_once(server, run, capsys) -> None:
    server.answer = lambda _: (404, "no such model")
    assert run("-n", "50", "--concurrency", "1") == 1
    assert len(server.requests) == 1
    assert "no such model" in capsys.readouterr().err


def test_a_server_that_is_not_listening_is_named(capsys) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert generate.main(arguments(deaf.getsockname()[1], "--retries", "0")) == 1
    assert "cannot reach http://127.0.0.1" in capsys.readouterr().err


def test_a_key_is_sent_only_when_asked_for(server, run, monkeypatch) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    for name in ("ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "made-up-too")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: made-up-too")
    assert run() == 0
    assert run("-n", "2", "--api-key-env", "OPENAI_API_KEY") == 0
    assert [request["key"] for request in server.requests] == ["Bearer none"] * 3 + ["Bearer made-up"] * 3
    assert "made-up-too" not in str(server.requests)


def test_a_file_that_was_sampled_with_a_limit_keeps_it(server, run) -> None:
    assert run("--max-tokens", "32768") == run("-n", "2") == 0
    assert [request["max_tokens"] for request in server.requests] == [32768] * 6


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_run_resumes(server, run, how, status) -> None:
    release = threading.Event()
    server.answer = lambda request: (request["seed"] < 2 or release.wait(60), echo(request))[1]
    more = ("-n", "6", "--seed", "0")
    assert interrupt_after(2, arguments(server.server_port, *more), how) == status
    before = OUTPUT.read_bytes()
    release.set()
    assert run(*more) == 0
    assert keys() == all_keys(6)
    assert OUTPUT.read_bytes().startswith(before)


def test_a_file_cut_anywhere_is_completed(server, run) -> None:
    assert run("--concurrency", "1") == 0
    whole = OUTPUT.read_bytes()
    first = whole.index(b"\n")
    for length in (0, 1, 30, first - 1, first, first + 1, first + 4, len(whole) - 1, len(whole)):
        OUTPUT.write_bytes(whole[:length])
        server.requests.clear()
        assert run("--concurrency", "1") == 0
        assert OUTPUT.read_bytes() == whole
        assert len(server.requests) == 3 - whole[: length + 1].count(b"\n")


def test_another_model_adds_its_rows_to_the_same_file(run) -> None:
    assert run() == run("--model", "other", "--temperature", "1") == 0
    assert [row["model"] for row in read_jsonl(OUTPUT)] == ["m"] * 3 + ["other"] * 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2, and this release reads 1"),
        ('"settings": {}', '"settings": {"top_p": 1}', "was sampled with {'top_p': 1}"),
        ("1 plus 1", "1 times 1", "another problem under id '1'"),
        ('"sample": 0', '"sample": "0"', "rollouts.jsonl:1: not a row"),
        ("}\n", "\n", "rollouts.jsonl:1: not a row"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_untouched(run, capsys, old, new, cause) -> None:
    assert run() == 0
    OUTPUT.write_text(edited := OUTPUT.read_text().replace(old, new))
    assert run("-n", "2") == 1
    assert cause in capsys.readouterr().err
    assert OUTPUT.read_text() == edited


def test_a_foreign_file_without_a_line_feed_is_not_taken_for_a_torn_row(run) -> None:
    for text in ("my notes", '{"version": 1}', '{"version": 1}\r{"version": 1}'):
        OUTPUT.write_text(text)
        assert (run(), OUTPUT.read_bytes()) == (1, text.encode())


def test_two_runs_cannot_write_one_file(run, capsys) -> None:
    with generate.RolloutFile(str(OUTPUT), "m", {}):
        assert run() == 1
    assert "another run is writing" in capsys.readouterr().err


def test_problems_as_people_save_them(run) -> None:
    saved = [{"question": "Why é?", "solution": "So.", "id": float("nan")}] * 2
    Path("problems.jsonl").write_text(json.dumps(saved, indent=2), encoding="utf-8-sig", newline="\r\n")
    for _ in range(2):
        assert run("--field", "problem=question", "--field", "solutions=solution") == 0
    (row,) = read_jsonl(OUTPUT)
    assert (row["problem"], row["solutions"], "id" in row) == ("Why é?", "So.", False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('\n{"question": "Why?"}', "problems.jsonl:2: no `problem` field; the record has ['question']"),
        ('{"problem": " "}', "`problem` must hold text"),
        ('{"id": 7, "problem": "A"}\n{"id": "7", "problem": "B"}', ":2: an earlier problem has id '7'"),
        ('{"problem": "A"}\n{"problem', "problems.jsonl:2: malformed JSON"),
        ("", "has no problems"),
    ],
)
def test_a_mistake_in_the_problems_is_named_before_any_request(server, run, capsys, text, cause) -> None:
    Path("problems.jsonl").write_text(text)
    assert run() == 1
    assert cause in capsys.readouterr().err
    assert not server.requests and not OUTPUT.exists()


def ollama_program() -> str:
    installed = BUILD / "ollama" / "bin" / "ollama"
    if found := shutil.which("ollama") or shutil.which(installed):
        return found
    if not shutil.which("micromamba"):
        pytest.skip("needs ollama, or micromamba to install it")
    install = ["micromamba", "create", "-qy", "-p", BUILD / "ollama", "-c", "conda-forge", "ollama=*=cpu*"]
    subprocess.run(install, check=True)
    return str(installed)


@pytest.fixture
def ollama_port(tmp_path) -> Iterator[int]:
    """Of an Ollama of our own, which serves SmolLM2-135M-Instruct as "m"."""
    from huggingface_hub import snapshot_download

    files = ["config.json", "model.safetensors", "tokenizer*.json", "special_tokens_map.json"]
    snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files, local_dir="weights")
    Path("Modelfile").write_text("FROM weights\nPARAMETER num_thread 1\nPARAMETER stop <|im_end|>\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = ollama_program()
    environment = os.environ | {
        "HOME": str(tmp_path),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
    }
    with subprocess.Popen([program, "serve"], env=environment) as process:
        try:
            wait_until(lambda: subprocess.run([program, "list"], env=environment).returncode == 0)
            subprocess.run([program, "create", "m"], env=environment, check=True)
            yield port
        finally:
            process.terminate()


@pytest.mark.long
def test_ollama_through_a_kill_to_a_study(ollama_port: int, capsys) -> None:
    command = arguments(ollama_port, "-n", "2", "--seed", "0", "--max-tokens", "48", "--concurrency", "2")
    interrupt_after(2, command, signal.SIGKILL)
    assert len(keys()) < 6
    assert generate.main(command) == 0
    assert keys() == all_keys(2)
    rows = read_jsonl(OUTPUT)
    assert len({row["trace"] for row in rows}) > 3
    assert all(row["trace"] and row["finish_reason"] in ("stop", "length") for row in rows)
    study = json.loads(subprocess.check_output([BUILD / "reward", "study", OUTPUT]))
    assert (study["pooled"]["rollouts"], study["pooled"]["problems"]) == (6, 3)

    assert generate.main([*command, "--model", "absent"]) == 1
    assert "not found" in capsys.readouterr().err
