"""Math-Verify as a verifier that any thread may call. It runs in child processes, which can be killed."""

from __future__ import annotations

import json
import logging
import os
import queue
import subprocess
import sys

from libreward.binding import install
from libreward.errors import InputError, InstallError

NAME = "math-verify"
MAX_PROCESSES = 8


class MathVerify:
    """An answer that takes more than `cpu_seconds` to read and compare is wrong."""

    def __init__(self, cpu_seconds: float) -> None:
        with install.needs_extra(NAME):
            import math_verify  # noqa: F401
        # Last in, first out: a second process starts only when the first is busy.
        self._idle: queue.LifoQueue[_Child] = queue.LifoQueue()
        for _ in range(min(MAX_PROCESSES, len(os.sched_getaffinity(0)))):
            self._idle.put(_Child(cpu_seconds))

    def __call__(self, trace: str, answer: object) -> bool:
        if answer is None:
            raise InputError("there is no answer for Math-Verify to compare with")
        child = self._idle.get()
        try:
            return child.compare(trace, str(answer))
        finally:
            self._idle.put(child)


class _Child:
    """Starts on its first use, and again after it has died."""

    def __init__(self, cpu_seconds: float) -> None:
        self._cpu_seconds = cpu_seconds
        self._process: subprocess.Popen[str] | None = None

    def compare(self, trace: str, answer: str) -> bool:
        # Taken out meanwhile, so that an interrupted exchange leaves no stale reply for the next.
        process, self._process = self._process, None
        if process is None or process.poll() is not None:
            process = self._start()
        assert process.stdin and process.stdout
        print(json.dumps([trace, answer]), file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()):
            process.communicate()
            logging.getLogger("libreward").warning("Math-Verify did not finish, so an answer counts as wrong")
            return False
        self._process = process
        return bool(json.loads(reply))

    def _start(self) -> subprocess.Popen[str]:
        process = subprocess.Popen(
            [sys.executable, "-m", "libreward.training.math_verify_process", str(self._cpu_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is the trainer's. The child ends when its input does.
        )
        assert process.stdout
        if not process.stdout.readline():
            raise InstallError(f"Math-Verify's process did not start: it exited with {process.wait()}")
        return process
