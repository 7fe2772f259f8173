"""Works through the missing rows, several at once."""

from __future__ import annotations

import asyncio
import sys
from collections import deque
from collections.abc import Sequence

from libreward.commands.generate.problems import Problem, key_of
from libreward.commands.generate.rollout_file import RolloutFile
from libreward.commands.generate.server import RequestError, Server, ServerError
from libreward.errors import RewardError


class Sampler:
    def __init__(self, server: Server, output: RolloutFile, wanted: Sequence[tuple[Problem, int]]) -> None:
        self._server, self._output = server, output
        self._total = len(wanted)
        self._waiting = deque(wanted)
        self._written = self._cut_short = 0
        self._reported: set[str] = set()

    async def run(self, concurrency: int) -> None:
        """Fails at the end if a row is still missing."""
        try:
            await asyncio.gather(*(self._work() for _ in range(min(concurrency, self._total))))
        finally:
            await self._server.close()
            cut_short = f", {self._cut_short} of them cut short at the token limit" if self._cut_short else ""
            print(f"reward: added {self._written} rows to {self._output.path}{cut_short}", file=sys.stderr)
        if missing := self._total - self._written:
            raise RewardError(f"{missing} rows are missing; the same command will try them again")

    async def _work(self) -> None:
        while self._waiting:
            problem, sample = self._waiting.popleft()
            settings = dict(self._output.settings)
            if "seed" in settings:
                settings["seed"] += sample
            try:
                reply = await self._server.solve(problem["problem"], self._output.model, settings)
            except RequestError as error:
                self._report(str(error), f"{key_of(problem):.60}: ")
            except ServerError as error:
                self._waiting.clear()  # The requests under way may still finish.
                self._report(str(error))
            else:
                self._output.append(problem, sample, reply)
                self._written += 1
                self._cut_short += reply["finish_reason"] == "length"
                if sys.stderr.isatty():
                    print(f"{self._written}/{self._total}", end="\r", file=sys.stderr, flush=True)

    def _report(self, cause: str, subject: str = "") -> None:
        if cause not in self._reported:
            print(f"reward: {subject}{cause}", file=sys.stderr)
        self._reported.add(cause)
