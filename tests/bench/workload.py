"""The settings of a run, and the texts that its stages take from the real rollouts."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from support import SMALL_MODEL, Record, Step, TextProbe, model_folder

LONG_STEPS = 600
SHORT_STEPS = 30
GROUP_SIZE = 8


@dataclasses.dataclass(frozen=True, eq=False)
class Workload:
    rollouts: list[Record]
    model: Path
    device: str
    threads: int
    size: float
    rounds: int
    cache: Path | None = None
    base: str = "default"  # The built-in config.

    @functools.cached_property
    def fast(self) -> Workload:
        return dataclasses.replace(self, model=model_folder(SMALL_MODEL), base="fast")

    @functools.cached_property
    def max_tokens(self) -> int:
        return json.loads((self.model / "sentence_bert_config.json").read_text())["max_seq_length"]

    @property
    def on_gpu(self) -> bool:
        return self.device != "cpu"

    @functools.cached_property
    def text(self) -> TextProbe:
        return TextProbe(self.model / "vocab.txt")

    def describe(self) -> str:
        import torch

        named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        hardware = named[1] if named else "unnamed processor"
        if self.on_gpu:
            hardware += f", {torch.cuda.get_device_name(self.device)}"
        return (
            f"{hardware}; {self.threads} threads; torch {version('torch')}; "
            f"{len(self.rollouts)} rollouts; size {self.size:g}; best of {self.rounds}"
        )

    def config(self, **overrides: Any) -> dict[str, Any]:
        """The library's built-in config, on this run's model and threads."""
        model = {"model": str(self.model), "calibrated_for": {"encoder": "any"}}
        return {"base": self.base, "threads": self.threads} | model | overrides

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.size))

    def steps(self, text: str) -> list[Step]:
        return self.text.steps(text.encode(), max_tokens=self.max_tokens)

    def lines(self, text: str) -> list[str]:
        return [step.text.decode() for step in self.steps(text)]

    def cut(self, rollout: Record, steps: int) -> Record:
        """The rollout with its trace and each solution cut after `steps` steps."""

        def head(text: str) -> str:
            return text.encode()[: max((step.end for step in self.steps(text)[:steps]), default=0)].decode()

        solutions = [head(solution) for solution in rollout["solutions"]]
        return {
            "trace": head(rollout["trace"]),
            "problem": rollout.get("problem", ""),
            "solutions": solutions,
        }

    def groups(self, count: int, steps: int) -> list[Record]:
        """`count` groups of 8 rollouts that share their gold. A problem with fewer borrows the next one's."""
        ordered = sorted(self.rollouts, key=lambda rollout: str(rollout.get("id")))[: count * GROUP_SIZE]
        return [
            self.cut(ordered[index - index % GROUP_SIZE] | {"trace": rollout["trace"]}, self.scaled(steps))
            for index, rollout in enumerate(ordered)
        ]

    def long_rollouts(self, count: int) -> list[Record]:
        """Those nearest to 600 steps. They stay whole unless the size is below 1."""
        nearest = sorted(
            self.rollouts, key=lambda row: abs(self.text.count_steps(row["trace"].encode()) - LONG_STEPS)
        )
        limit = self.scaled(LONG_STEPS) if self.size < 1 else 100 * LONG_STEPS
        return [self.cut(rollout, limit) for rollout in nearest[: self.scaled(count)]]

    def rollout_of(self, steps: int) -> Record:
        """A rollout of exactly so many steps, from as many long traces as it takes."""
        longest = sorted(self.rollouts, key=lambda rollout: -len(rollout["trace"]))
        lines = itertools.chain.from_iterable(self.lines(rollout["trace"]) for rollout in longest)
        return self.cut(longest[0] | {"trace": "\n".join(itertools.islice(lines, steps))}, steps)

    @functools.cached_property
    def distinct_steps(self) -> list[Step]:
        """The encoders' input: an even sample of the traces' distinct steps."""
        count = self.scaled(12_000 if self.on_gpu else 300)
        steps = (step for rollout in self.rollouts[:32] for step in self.steps(rollout["trace"]))
        distinct = list({tuple(step.tokens): step for step in steps}.values())
        return distinct[:: max(1, len(distinct) // count)][:count]

    def warm_up(self, rollouts: list[Record]) -> list[Record]:
        """Similar work that shares no step with `rollouts`, so that it warms a runtime but not its cache."""

        def disguise(text: str) -> str:
            return "\n".join(f"z {line}" for line in self.lines(text))

        if not self.on_gpu:
            rollouts = [self.cut(rollout, 8) for rollout in rollouts[:2]]
        return [
            {
                "trace": disguise(rollout["trace"]),
                "problem": disguise(rollout["problem"]),
                "solutions": [disguise(solution) for solution in rollout["solutions"]],
            }
            for rollout in rollouts
        ]
