"""What the trainer and server tests share: a server on loopback, a sample problem and a small policy."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import aiohttp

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
def chat_model() -> str:
    """The folder of a small chat model, downloaded if need be."""
    from huggingface_hub import snapshot_download

    return snapshot_download(CHAT_MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])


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
