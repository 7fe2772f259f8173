"""`reward serve`, over real connections."""

import json
import os
import pickle
import signal
import socket
import subprocess
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from libreward.openrlhf import RewardFunction
from libreward.training import remote
from libreward.trl import ProcessReward
from libreward.verl import compute_score
from prometheus_client.parser import text_string_to_metric_families
from support import wait_until
from support.serving import (
    APPLES,
    GOLD_FILE,
    PROMPT,
    RIGHT,
    SERVE,
    WRONG,
    openrlhf_body,
    post_all,
    running_server,
)

import libreward

TOKEN = "a-token-for-the-tests"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer()


@pytest.fixture(scope="module")
def server():
    with running_server("--gold", GOLD_FILE, "--max-body-mb", 1, LIBREWARD_TOKEN=TOKEN) as running:
        yield running


@pytest.fixture(scope="module")
def url(server):
    return f"{server.url}/{TOKEN}"


def call(url, body=None, **headers):
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    try:
        reply = OPENER.open(urllib.request.Request(url, data, headers), timeout=120)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read().decode()


def metric(url, name, /, **labels):
    families = text_string_to_metric_families(call(f"{url}/metrics")[1])
    samples = [sample for family in families for sample in family.samples]
    return sum(sample.value for sample in samples if (sample.name, sample.labels) == (name, labels))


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
        ("get_reward", openrlhf_body("x", "\\sqrt{2}"), "built-in check cannot judge"),
        ("slime", {"prompt": "Unknown?", "response": "x", "label": 1}, "its problem is not in"),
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
    assert pickle.loads(pickle.dumps(ProcessReward(url=url)))([PROMPT], [WRONG]) == [alone]
    assert ProcessReward(url=url, outcome=True)([PROMPT] * 2, [WRONG, RIGHT]) == [wrong, right]
    assert compute_score("math", RIGHT, 10, {"id": "apples"}, url=url)["score"] == right
    lenient = RewardFunction(url=url, verifier=lambda trace, answer: (trace, answer) == (WRONG, "10"))
    assert lenient(*openrlhf_body(WRONG).values())["rewards"] == overruled


def test_client_names_each_failure_and_keeps_the_token_to_itself(server, url, monkeypatch):
    with pytest.raises(libreward.InputError, match="its problem is not in"):
        ProcessReward(url=url)(["Unknown?"], ["x"])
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


def test_full_queue_refuses_a_client_retries_and_shutdown_answers_what_is_held(tmp_path):
    (tmp_path / "gated.py").write_text(
        "import os, time\n"
        "def verify(trace, answer):\n"
        "    while not os.path.exists(trace):\n"
        "        time.sleep(0.01)\n"
        "    return True\n"
    )
    first, second = tmp_path / "first", tmp_path / "second"
    options = ("--gold-free", "--max-queue", 1, "--verifier", "gated:verify", "--weight", 0)
    with ThreadPoolExecutor() as pool, running_server(*options, PYTHONPATH=str(tmp_path)) as server:

        def hold(gate):
            held = pool.submit(call, f"{server.url}/get_reward", openrlhf_body(str(gate)))
            wait_until(lambda: metric(server.url, "libreward_queue") == 1)
            return held

        assert "ready" not in server.log.read_text()  # A request this early waits, and is not refused.
        held = hold(first)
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
    ],
)
def test_mistakes_stop_it_at_start_up(arguments, token, message):
    environment = os.environ | ({} if token is None else {"LIBREWARD_TOKEN": token})
    run = subprocess.run([*SERVE, *arguments], capture_output=True, text=True, env=environment, timeout=60)
    assert run.returncode != 0
    assert message in run.stderr
    assert "Traceback" not in run.stderr
