"""What the trainer and server tests share: a server on loopback, a sample problem and small models."""

from __future__ import annotations

import asyncio
import atexit
import contextlib
import dataclasses
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import aiohttp
from prometheus_client.parser import text_string_to_metric_families
from stress.tiny_model import write_tiny_config

from support import ROOT, Record, read_jsonl, wait_until

EXAMPLES = ROOT / "examples"
GOLD_FILE = EXAMPLES / "problems.jsonl"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVE = [sys.executable, "-m", "libreward", "serve", "--port", "0"]

APPLES = read_jsonl(GOLD_FILE)[0]
PROMPT = f"<|im_start|>user\n{APPLES['problem']} Think first.<|im_end|>\n<|im_start|>assistant\n"
RIGHT = "In total the bags hold 3 * 4 = 12 apples. Eating two leaves 12 - 2 = 10. The answer is 10."
WRONG = "In total the bags hold 3 * 4 = 12 apples. Eating two leaves 12 - 2 = 9. The answer is 9."
IDLE = "Fruit is healthy. The answer is 7."


# A second way to the answer, and a group in which each kind of rollout occurs.
ALSO_RIGHT = "Two bags hold 2 * 4 = 8 apples. The third has 4 - 2 = 2 left. So 8 + 2 = 10. The answer is 10."
GROUP = [RIGHT, WRONG, ALSO_RIGHT, IDLE]
QUESTION = {"problem": APPLES["problem"], "answer": APPLES["answer"]}
TOKEN = "a-token-for-the-tests"

_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@functools.cache
def tiny_config() -> Path:
    """Names a generated encoder, for tests in which the weights do not matter."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return write_tiny_config(folder)


@functools.cache
def tiny_scorer(weight: float | None = None) -> Any:
    import libreward

    return libreward.Scorer(tiny_config(), weight=weight)


def scored_alone(trace: str, outcome: float | None = None, weight: float | None = None) -> Record:
    """The library's own result for a trace about APPLES."""
    return tiny_scorer(weight).score([APPLES | {"trace": trace, "outcome": outcome}], steps=True)[0]


def scored_as_group(traces: list[str], gold: Record = QUESTION, **options: Any) -> list[Record]:
    """The library's own results for these siblings, with their outcomes."""
    rollouts = [gold | {"trace": t, "group": 0, "outcome": t.endswith("is 10.")} for t in traces]
    return tiny_scorer().score(rollouts, **options)


@dataclasses.dataclass
class Server:
    process: subprocess.Popen[bytes]
    log: Path
    url: str


@contextlib.contextmanager
def running_server(*arguments: object, **environment: str) -> Iterator[Server]:
    """Gives the server as soon as it listens, which is before it has loaded the model."""
    with tempfile.NamedTemporaryFile() as file:
        log = Path(file.name)
        command = [*SERVE, *map(str, arguments)]
        with subprocess.Popen(command, stderr=file, env=os.environ | environment) as process:
            try:
                wait_until(lambda: "\n" in log.read_text())
                assert log.read_text().startswith("listening on "), log.read_text()
                yield Server(process, log, log.read_text().split()[2])
            finally:
                process.kill()


def tiny_server(*arguments: object, **environment: str) -> contextlib.AbstractContextManager[Server]:
    return running_server("--config", tiny_config(), *arguments, **environment)


def call(url: str, body: Any = None, **headers: str) -> tuple[int, str]:
    """The status and the reply."""
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    try:
        reply = _OPENER.open(urllib.request.Request(url, data, headers), timeout=120)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read().decode()


def metric(url: str, name: str, /, **labels: str) -> float:
    families = text_string_to_metric_families(call(f"{url}/metrics")[1])
    samples = [sample for family in families for sample in family.samples]
    return sum(sample.value for sample in samples if (sample.name, sample.labels) == (name, labels))


def post_all(url: str, bodies: list[Record]) -> list[tuple[int, Any]]:
    """The status and reply for each body, all sent at once on connections of their own."""

    async def post(session: aiohttp.ClientSession, body: Record) -> tuple[int, Any]:
        async with session.post(url, json=body) as reply:
            return reply.status, await reply.json()

    async def gather() -> list[tuple[int, Any]]:
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True)
        ) as session:
            return await asyncio.gather(*(post(session, body) for body in bodies))

    return asyncio.run(gather())


@functools.cache
def chat_model(weights: bool = False) -> str:
    """The folder of a small chat model, or of its tokenizer alone, downloaded if need be."""
    from huggingface_hub import snapshot_download

    return snapshot_download(CHAT_MODEL, allow_patterns=["*.json", "*.txt", *["model.safetensors"] * weights])


def recipe_arguments(script: str, *further: str) -> list[str]:
    """What a script in examples/ passes to its trainer."""
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder, "python3")
        python.write_text('#!/bin/sh\nshift 2\nprintf "%s\\n" "$@"\n')
        python.chmod(0o700)
        environment = {"PATH": folder + os.pathsep + os.environ["PATH"]}
        return subprocess.check_output([EXAMPLES / script, *further], env=environment, text=True).splitlines()


def openrlhf_body(response: str, label: object = APPLES["answer"]) -> Record:
    return {"query": [f"{PROMPT}{response}<|im_end|>"], "prompts": [PROMPT], "labels": [label]}
