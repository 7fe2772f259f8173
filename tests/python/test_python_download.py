"""Fetching a missing model, from a stand-in for the hub on loopback that serves the real files."""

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
from libreward.download import MODEL_FILES
from support import model_folder

ENTRY_POINT = Path(sys.executable).parent / "reward"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.file = model_folder() / Path(self.path).name
        known = self.path.startswith("/test/model/resolve/")
        self.send_response(200 if known else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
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
        threading.Thread(target=server.serve_forever).start()
        for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
    shutil.rmtree(tmp_path / "home", ignore_errors=True)  # pytest would keep the copy of the weights.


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
    assert {Path(path).name for path in hub.requests} == set(MODEL_FILES)
    hub.requests.clear()
    assert (score_with("test/model").stdout, hub.requests) == (first.stdout, [])


def test_unknown_model_is_named(hub, score_with):
    run = score_with("test/other")
    assert run.returncode == 1
    assert "cannot download the model test/other" in run.stderr
