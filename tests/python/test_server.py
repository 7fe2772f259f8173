"""`reward serve`, over real connections."""

import contextlib
import json
import os
import pickle
import resource
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from libreward.openrlhf import RewardFunction
from libreward.training import Reward, Settings, remote
from libreward.trl import ProcessReward
from libreward.verl import compute_outcome, compute_score
from support import wait_until
from support.serving import (
    APPLES,
    GOLD_FILE,
    GROUP,
    PROMPT,
    RIGHT,
    SERVE,
    TOKEN,
    WRONG,
    call,
    metric,
    openrlhf_body,
    post_all,
    running_server,
    scored_alone,
    scored_as_group,
    tiny_scorer,
    tiny_server,
)

import libreward

# The trace says what to do, and may name a file to wait for.
SCRIPTED_VERIFIER = """
import os, time

def verify(trace, answer, calls):
    with open(calls, "a") as file:
        print(trace, file=file)
    if trace == "raise":
        raise ValueError("\\x1b[2J\\nforged " + os.environ.get("LIBREWARD_TOKEN", ""))
    while trace.startswith("/") and not os.path.exists(trace):
        time.sleep(0.01)
    return {"abstain": None, "half": 0.5}.get(trace, True)
"""


@pytest.fixture(scope="module")
def scorer():
    return tiny_scorer()


@pytest.fixture(scope="module")
def server():
    limits = ("--max-body-mb", 1, "--max-rollouts", 8, "--max-upload-seconds", 20)
    with tiny_server("--gold", GOLD_FILE, *limits, LIBREWARD_TOKEN=TOKEN) as running:
        yield running


@pytest.fixture(scope="module")
def url(server):
    return f"{server.url}/{TOKEN}"


def scripted_server(folder, *options, **environment):
    (folder / "scripted.py").write_text(SCRIPTED_VERIFIER)
    (folder / "calls").touch()
    verifier = ("--verifier", "scripted:verify", "--verifier-kwarg", f"calls={folder / 'calls'}")
    search_path = os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])
    return tiny_server(
        "--gold-free", "--weight", 0, *verifier, *options, PYTHONPATH=search_path, **environment
    )


def start_request(server, route, body, declared=None):
    """The connection, on which `body` has been sent."""
    connection = socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])), timeout=60)
    head = f"POST /{route} HTTP/1.1\r\nHost: here\r\nContent-Length: {declared or len(body)}\r\n\r\n"
    connection.sendall((head + body).encode())
    return connection


def test_512_connections_get_the_bits_of_direct_scoring(scorer, url):
    traces = [f"Try {i % 32}. The answer is {i // 32}." for i in range(512)]
    replies = post_all(f"{url}/get_reward", [openrlhf_body(trace) for trace in traces])
    outcomes = [trace.endswith(" 10.") for trace in traces]
    direct = scorer.score(APPLES | {"trace": t, "outcome": o} for t, o in zip(traces, outcomes, strict=True))
    assert [status for status, _ in replies] == [200] * 512
    assert [reply["rewards"] for _, reply in replies] == [result["reward"] for result in direct]
    assert [reply["scores"] for _, reply in replies] == outcomes


def test_score_route_gives_whole_results(scorer, url):
    rollouts = [{"id": "apples", "trace": "ok\ud800bad\0 " + RIGHT}, {"id": "apples", "trace": None}]
    [(_, reply)] = post_all(f"{url}/score", [{"rollouts": rollouts, "steps": True}])
    assert reply["results"] == scorer.score([APPLES | rollout for rollout in rollouts], steps=True)


def test_empty_arrays_succeed(url):
    status, reply = call(f"{url}/get_reward", {"query": [], "prompts": [], "labels": []})
    assert (status, json.loads(reply)) == (200, {"rewards": [], "scores": [], "extra_logs": {}})
    assert json.loads(call(f"{url}/score", {"rollouts": []})[1])["results"] == []


@pytest.mark.parametrize("prompt", [PROMPT, [{"role": "user", "content": APPLES["problem"]}]])
def test_slime_gets_a_number_or_named_numbers(scorer, url, prompt):
    [direct] = scorer.score([APPLES | {"trace": RIGHT, "outcome": 1}])
    body = {"prompt": prompt, "response": RIGHT + "<|im_end|>", "label": None}
    assert post_all(f"{url}/slime", [body]) == [(200, direct["reward"])]
    [(_, named)] = post_all(f"{url}/slime/terms", [body])
    assert (named["reward"], named["acc"]) == (direct["reward"], 1)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("get_reward", b'{"query": [', "malformed JSON: Expecting value: line 1 column 12"),
        ("get_reward", b"\xff\xfe", "malformed JSON"),
        pytest.param("score", b"[" * 500_000, "malformed JSON: maximum recursion depth", id="deep"),
        ("score", b"[]", "expected a JSON object"),
        ("score", {"rollouts": ["x"]}, "list of dicts, but found a str"),
        ("score", {"rollouts": [{"id": "apples", "trace": 5}]}, "`trace` must hold text"),
        ("get_reward", {"query": ["x"], "labels": [1]}, "no `prompts`"),
        ("get_reward", openrlhf_body("x") | {"labels": []}, "lists of one length"),
        ("get_reward", openrlhf_body("x") | {"query": ["Another text."]}, "does not start with its prompt"),
        ("slime", {"prompt": "Unknown?", "response": "x", "label": None}, "no answer"),
        ("score", {"rollouts": [{"question": "Any?", "solutions": RIGHT, "trace": "x"}]}, "question"),
        ("score", {"rollouts": [], "fields": ["x"]}, "`fields` must be an object"),
    ],
)
def test_bad_request_is_told_its_cause_and_the_server_lives_on(server, url, route, body, cause):
    status, reply = call(f"{url}/{route}", body)
    assert status == 400
    assert cause in json.loads(reply)["detail"]
    assert cause in server.log.read_text()
    assert call(f"{url}/get_reward", openrlhf_body(RIGHT))[0] == 200


def test_body_limit_holds_for_a_declared_and_a_streamed_body(url):
    assert call(f"{url}/score", b"{}", **{"Content-Length": str(1 << 40)})[0] == 413
    assert call(f"{url}/score", iter([b" " * (1 << 20), b" "]))[0] == 413


def test_the_rollouts_of_a_request_are_limited(url):
    assert call(f"{url}/score", {"rollouts": [{"trace": ""}] * 8})[0] == 200
    for route, body in [
        ("score", {"rollouts": [{}] * 9}),
        ("get_reward", openrlhf_body("") | {"query": [""] * 9}),
    ]:
        status, reply = call(f"{url}/{route}", body)
        assert (status, "9 rollouts, more than 8" in reply) == (413, True)


def test_token_is_taken_from_the_path_or_a_header_and_never_logged(scorer, server):
    body = {"rollouts": []}
    for path in ("score", f"{TOKEN}x/score", f"health/{TOKEN}", "%C3%A9/score", "metrics"):
        assert call(f"{server.url}/{path}", body, Authorization="Bearer wrong")[0] == 401
    assert call(f"{server.url}/score", body, Authorization=f"Bearer {TOKEN}")[0] == 200
    health = json.loads(call(f"{server.url}/health")[1])
    assert (health["device"], health["config_hash"]) == (scorer.device, scorer.config_hash)
    assert TOKEN not in server.log.read_text()


def test_metrics_count_requests_rollouts_and_outcomes(url):
    def counts():
        return [
            metric(url, "libreward_requests_total", route="/get_reward", status="200"),
            metric(url, "libreward_rollouts_total"),
            metric(url, "libreward_sum", name="acc"),
        ]

    before = counts()
    post_all(f"{url}/get_reward", [openrlhf_body(RIGHT), openrlhf_body(WRONG)])
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [2, 2, 1]


def test_each_adapter_takes_a_url(scorer, url, monkeypatch):
    monkeypatch.setattr(remote, "BATCH_BYTES", 1)
    alone, wrong, right, overruled = (
        result["reward"]
        for result in scorer.score(
            APPLES | {"trace": trace, "outcome": outcome}
            for trace, outcome in [(WRONG, None), (WRONG, 0), (RIGHT, 1), (WRONG, 1)]
        )
    )
    assert pickle.loads(pickle.dumps(ProcessReward(url=url, siblings=False)))([PROMPT], [WRONG]) == [alone]
    assert ProcessReward(url=url, outcome=True, siblings=False)([PROMPT] * 2, [WRONG, RIGHT]) == [
        wrong,
        right,
    ]
    assert compute_score("math", RIGHT, 10, {"id": "apples"}, url=url)["score"] == right
    assert (
        compute_score("math", RIGHT, 10, {"key": "apples"}, url=url, fields={"id": "key"})["score"] == right
    )
    assert compute_outcome("math", RIGHT, 10, {}, url=url)["score"] == 1
    lenient = RewardFunction(url=url, verifier=lambda trace, answer: (trace, answer) == (WRONG, "10"))
    assert lenient(*openrlhf_body(WRONG).values())["rewards"] == overruled


@pytest.mark.parametrize("limit", ["BATCH_BYTES", "BATCH_ROLLOUTS"])
def test_a_group_is_never_split_between_requests(url, monkeypatch, limit):
    monkeypatch.setattr(remote, limit, 1)
    # Three groups, interleaved, with the label of one in four spellings. The server takes 8 rollouts at most.
    labels = zip([1, "1", 1.0, [1]], "aaaa", "bbbb", strict=True)
    records = [
        {"id": "apples", "trace": trace, "meta": {"uid": label}}
        for trace, three in zip(GROUP, labels, strict=True)
        for label in three
    ]
    scored = Reward(Settings(url=url, fields={"group": "meta.uid"})).score(records, steps=True)
    expected = scored_as_group(GROUP, APPLES, steps=True)
    assert [one.result for one in scored] == [result for result in expected for _ in range(3)]
    assert ProcessReward(url=url, outcome=True)([PROMPT] * 4, GROUP) == [one["reward"] for one in expected]


def test_a_client_sends_the_token_of_its_environment(server, monkeypatch):
    monkeypatch.setenv("LIBREWARD_TOKEN", TOKEN)
    assert ProcessReward(url=server.url, siblings=False)([PROMPT], [RIGHT]) == [scored_alone(RIGHT)["reward"]]
    monkeypatch.setenv("LIBREWARD_TOKEN", TOKEN + "\n")
    with pytest.raises(libreward.ConfigError, match="LIBREWARD_TOKEN") as error:
        ProcessReward(url=server.url)([PROMPT], [RIGHT])
    assert TOKEN not in str(error.value)


def test_a_reply_that_repeats_the_token_is_shown_without_it(monkeypatch):
    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(404, explain=f"{self.path} {self.headers['Authorization']}")

    monkeypatch.setenv("LIBREWARD_TOKEN", "another-token-for-the-header")
    with HTTPServer(("127.0.0.1", 0), Echo) as proxy, pytest.raises(libreward.ServerError) as error:
        threading.Thread(target=proxy.handle_request).start()
        ProcessReward(url=f"http://127.0.0.1:{proxy.server_port}/{TOKEN}")([PROMPT], ["x"])
    assert "/***/score Bearer ***" in str(error.value)


def test_a_client_notices_a_server_that_came_back_with_another_reward():
    with tiny_server("--gold-free") as first:
        reward, port = ProcessReward(url=first.url), first.url.rpartition(":")[2]
        before = reward([PROMPT], [RIGHT])
    with tiny_server("--gold-free", "--port", port):
        assert reward([PROMPT], [RIGHT]) == before
    with (
        tiny_server("--gold-free", "--port", port, "--weight", 0.125),
        pytest.raises(libreward.ServerError, match="now gives another reward"),
    ):
        reward([PROMPT], [RIGHT])


def test_client_names_each_failure_and_keeps_the_token_to_itself(server, url, monkeypatch):
    with pytest.raises(libreward.InputError, match=GOLD_FILE.name):
        ProcessReward(url=url).check([{"prompt": "Unknown?"}])
    with pytest.raises(libreward.ServerError, match="401"):
        ProcessReward(url=server.url)([PROMPT], ["x"])
    with pytest.raises(libreward.ConfigError, match="`weight` is the server's to set"):
        RewardFunction(url=url, weight=0)
    monkeypatch.setattr(remote, "RETRY_SECONDS", 0.5)
    with (
        socket.socket() as not_listening,
        pytest.raises(libreward.ServerError, match="cannot be reached") as error,
    ):
        not_listening.bind(("127.0.0.1", 0))
        ProcessReward(url=f"http://127.0.0.1:{not_listening.getsockname()[1]}/{TOKEN}")([PROMPT], ["x"])
    assert TOKEN not in str(error.value)


def test_the_servers_verifier_may_raise_abstain_hang_or_give_credit(tmp_path):
    with scripted_server(tmp_path, "--verifier-timeout", 1, LIBREWARD_TOKEN=TOKEN) as server:
        reward = ProcessReward(url=f"{server.url}/{TOKEN}", outcome=True)
        with pytest.raises(libreward.VerifierError, match=r"ValueError.*forged \*\*\*.*scripted\.py:8"):
            reward(["Any?"], ["raise"])
        assert (tmp_path / "calls").read_text() == "raise\n"
        assert reward(["Any?"] * 4, ["right", "abstain", "half", str(tmp_path / "never")]) == [
            1,
            None,
            0.5,
            0,
        ]

        log = server.log.read_text()
        assert "forged" in log
        assert not any(text in log for text in ("\x1b", "\nforged", TOKEN))
        server.process.send_signal(signal.SIGTERM)  # The call that hung is still running.
        assert server.process.wait(20) == 0


def test_math_verify_serves():
    with tiny_server("--gold-free", "--verifier", "math-verify") as server:
        bodies = [openrlhf_body(f"So $\\boxed{{(x{sign}1)^2}}$.", "x^2+2x+1") for sign in "+-"]
        assert [post_all(f"{server.url}/get_reward", [body])[0][1]["scores"] for body in bodies] == [1, 0]


def test_a_stalled_upload_loses_its_place_and_health_tells_of_a_full_queue():
    with tiny_server("--gold-free", "--max-queue", 1, "--max-upload-seconds", 2) as server:
        assert call(f"{server.url}/health")[0] == 200
        with start_request(server, "score", "{", declared=100) as stalled:
            wait_until(lambda: call(f"{server.url}/health")[0] == 503)
            assert stalled.recv(100).startswith(b"HTTP/1.1 408")
        assert call(f"{server.url}/score", {"rollouts": []})[0] == 200


def test_a_caller_that_left_is_judged_no_further(tmp_path):
    gate, calls = tmp_path / "gate", tmp_path / "calls"
    body = {"rollouts": [{"trace": str(gate)}, {"trace": "unwanted"}], "judge": True}
    with scripted_server(tmp_path) as server:
        with start_request(server, "score", json.dumps(body)):
            wait_until(calls.read_text)
        wait_until(lambda: metric(server.url, "libreward_requests_total", route="/score", status="499"))
        assert metric(server.url, "libreward_queue") == 0
        gate.touch()
        assert call(f"{server.url}/get_reward", openrlhf_body("wanted"))[0] == 200
    assert calls.read_text().split() == [str(gate), "wanted"]


def test_a_caller_that_left_is_scored_no_further():
    def cpu_ticks():
        return sum(map(int, Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]))

    def is_idle():
        before = cpu_ticks()
        time.sleep(0.5)
        return cpu_ticks() - before < 3

    # Minutes of work for the real encoder.
    traces = ["\n".join(f"Step {i} of trace {j} is long. " * 8 for i in range(200)) for j in range(100)]
    with running_server("--gold-free") as server:
        call(f"{server.url}/health")
        start = cpu_ticks()
        with start_request(server, "score", json.dumps({"rollouts": [{"trace": trace} for trace in traces]})):
            wait_until(lambda: cpu_ticks() > start + 50)
        wait_until(is_idle, seconds=30)
        assert metric(server.url, "libreward_rollouts_total") == 0


def test_openrlhfs_burst_of_8192_requests_waits_its_turn(tmp_path):
    count, gate = 1024 * 8, tmp_path / "gate"
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if most_files < count + 1000:
        pytest.skip("this machine allows too few open files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    body = json.dumps(openrlhf_body(str(gate)))
    with scripted_server(tmp_path, "--verifier-timeout", 600) as server, contextlib.ExitStack() as stack:
        call(f"{server.url}/health")
        connections = [stack.enter_context(start_request(server, "get_reward", body)) for _ in range(count)]
        wait_until(lambda: metric(server.url, "libreward_queue") == count)
        gate.touch()
        assert {connection.recv(12) for connection in connections} == {b"HTTP/1.1 200"}


def test_full_queue_refuses_a_client_retries_and_shutdown_answers_what_is_held(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    with ThreadPoolExecutor() as pool, scripted_server(tmp_path, "--max-queue", 1) as server:

        def hold(gate):
            held = pool.submit(call, f"{server.url}/get_reward", openrlhf_body(str(gate)))
            wait_until(lambda: metric(server.url, "libreward_queue") == 1)
            return held

        held = hold(first)  # The model is still loading, and a request this early waits.
        assert call(f"{server.url}/score", {"rollouts": []})[0] == 503
        threading.Timer(0.3, first.touch).start()
        assert ProcessReward(url=server.url, outcome=True)(["Any?"], [str(first)]) == [1]
        assert held.result()[0] == 200

        held = hold(second)
        server.process.send_signal(signal.SIGTERM)
        threading.Timer(0.5, second.touch).start()
        assert json.loads(held.result()[1])["rewards"] == 1
        assert server.process.wait(60) == 0


@pytest.mark.parametrize(
    ("arguments", "token", "message"),
    [
        ([], None, "give --gold FILE or --gold-free"),
        (["--gold-free", "--host", "0.0.0.0"], None, "set LIBREWARD_TOKEN, or pass --no-token"),
        (["--gold-free"], "", "at least 16"),
        (["--gold", "absent.jsonl"], None, "absent.jsonl: cannot read"),
        (["--gold-free", "--verifier", "absent:verify"], None, "cannot load the verifier"),
        (["--gold-free", "--verifier", "operator:eq", "--verifier-kwarg", "strict=1"], None, "strict"),
    ],
)
def test_mistakes_stop_it_at_start_up(arguments, token, message):
    environment = os.environ | ({} if token is None else {"LIBREWARD_TOKEN": token})
    run = subprocess.run([*SERVE, *arguments], capture_output=True, text=True, env=environment, timeout=60)
    assert run.returncode != 0
    assert message in run.stderr
    assert "Traceback" not in run.stderr
