"""Fetching a missing model, from a stand-in for the hub on loopback that serves a tiny one."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from libreward.download import MODEL_FILES, name_and_revision
from stress.tiny_model import write_tiny_model

import libreward

ENTRY_POINT = Path(sys.executable).parent / "reward"
PINNED = "sentence-transformers/all-mpnet-base-v2"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        name, _, rest = self.path[1:].partition("/resolve/")
        revision, _, file = rest.partition("/")
        self.file = self.server.model / file
        known = name in ("test/model", PINNED) and self.file.exists()
        self.send_response(200 if known else 404)
        self.send_header("X-Repo-Commit", "a" * 40 if revision == "main" else revision)
        if not known:
            self.send_header("X-Error-Code", "RepoNotFound" if self.file.exists() else "EntryNotFound")
        self.send_header("ETag", f'"{hashlib.sha1(self.file.name.encode()).hexdigest()}"')
        self.send_header("Content-Length", str(self.file.stat().st_size if known else 0))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        with self.file.open("rb") as contents:
            shutil.copyfileobj(contents, self.wfile)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        server.model = write_tiny_model(tmp_path)
        threading.Thread(target=server.serve_forever).start()
        for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture(params=["program", "python"])
def score_with(request, tmp_path):
    def run(model):
        config = tmp_path / "my.yaml"
        config.write_text(f"model: {model}\n")
        script = "import json, sys, libreward\n"
        script += "print(json.dumps(*libreward.Scorer(sys.argv[1]).score(map(json.loads, sys.stdin))))"
        start = (
            [ENTRY_POINT, "score", "-", "--config"]
            if request.param == "program"
            else [sys.executable, "-c", script]
        )
        return subprocess.run([*start, config], input='{"trace": "Six."}', capture_output=True, text=True)

    return run


def test_missing_model_is_fetched_once(hub, score_with):
    first = score_with("test/model")
    assert first.returncode == 0, first.stderr
    assert json.loads(first.stdout)["steps"] == 1
    assert {path.split("/", 5)[5] for path in hub.requests} == set(MODEL_FILES)
    hub.requests.clear()
    assert (score_with("test/model").stdout, hub.requests) == (first.stdout, [])


def test_the_default_model_is_fetched_at_its_pinned_commit_and_then_needs_no_hub(hub, score_with):
    first = score_with(PINNED)
    assert first.returncode == 0, first.stderr
    [revision] = {path.split("/")[4] for path in hub.requests}
    assert revision == name_and_revision(PINNED)[1] != "main"
    hub.requests.clear()
    assert (score_with(PINNED).stdout, hub.requests) == (first.stdout, [])


def test_the_cache_is_read_by_pin_by_branch_and_by_commit(tmp_path, monkeypatch):
    def add_snapshot(name, commit, limit):
        folder = tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / commit
        folder.mkdir(parents=True)
        (write_tiny_model(folder) / "sentence_bert_config.json").write_text(f'{{"max_seq_length": {limit}}}')
        return folder.parents[1]

    def steps_with(model):
        return libreward.Scorer({"model": model}, "cpu").score([{"trace": "x " * 24}])[0]["steps"]

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    add_snapshot(PINNED, name_and_revision(PINNED)[1], limit=26)
    repository = add_snapshot(PINNED, "b" * 40, limit=14)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("b" * 40)
    add_snapshot("test/model", "c" * 40, limit=10)
    assert [steps_with(model) for model in (PINNED, f"{PINNED}@main", f"{PINNED}@{'b' * 40}")] == [1, 2, 2]
    assert steps_with("test/model") == 3


def test_unknown_model_is_named(hub, score_with):
    run = score_with("test/other")
    assert run.returncode == 1
    assert "cannot download the model test/other" in run.stderr
