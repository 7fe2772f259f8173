"""Each feature through each interface that has it, by CPU time and with the vectors cached."""

import ctypes
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from libreward.binding import capi, json_lines
from libreward.training import Reward, Settings
from support import BUILD, DATA, Record, join_gold
from support.serving import Server, running_server

import libreward
from bench.timing import cpu_seconds, duration, print_table
from bench.workload import GROUP_SIZE, Workload

INTERFACES = ("C", "Python", "command", "HTTP")
# Calibrating needs 20 mixed groups.
FEW_GROUPS = 30

Ways = dict[str, Callable[[], object]]


class Features:
    """The ways to use each feature on some rollouts. What a C caller would have at hand is made first."""

    def __init__(self, scorer: libreward.Scorer, server: Server, options: list[str], folder: Path) -> None:
        self.scorer, self.client = scorer, Reward(Settings(url=server.url))
        self.options, self.folder = options, folder

    def command(self, name: str, rollouts: list[Record], *options: str) -> Callable[[], object]:
        path = self.folder / "rollouts.jsonl"
        path.write_bytes(json_lines.encode_lines(rollouts))
        program = [sys.executable, "-m", "libreward"] if name == "report" else [str(BUILD / "reward")]
        return lambda: subprocess.check_output([*program, name, str(path), *self.options, *options])

    def c_call(self, name: str, rollouts: list[Record], *options: object) -> Callable[[], object]:
        library, text = capi.library(), capi.text(json_lines.encode_lines(rollouts))

        def call() -> None:
            made = capi.Handle(library.reward_json_destroy)
            capi.check(getattr(library, name)(self.scorer._handle, text, *options, ctypes.byref(made)))

        return call

    def judge(self, rollouts: list[Record]) -> Ways:
        bare = [{"trace": rollout["trace"], "answer": rollout["answer"]} for rollout in rollouts]
        texts = [[capi.text(text.encode()) for text in pair.values()] for pair in bare]
        c_judge, is_right = capi.library().reward_judge, ctypes.c_int()
        return {
            "C": lambda: [c_judge(*pair, is_right) for pair in texts],
            "Python": lambda: [libreward.judge(*pair.values()) for pair in bare],
            "HTTP": lambda: self.client.prepare(bare, judge=True),
        }

    def groups(self, rollouts: list[Record], steps: bool = False) -> Ways:
        options = capi.CallOptions(ctypes.sizeof(capi.CallOptions), json_step_rewards=steps)
        return {
            "C": self.c_call("reward_scorer_score_json", rollouts, options),
            "Python": lambda: self.scorer.score(rollouts, steps=steps),
            "command": self.command("score", rollouts, *["--steps"] * steps),
            "HTTP": lambda: self.client.score(rollouts, judge=False, steps=steps),
        }

    def step_advantages(self, rollouts: list[Record]) -> Ways:
        return self.groups(rollouts, steps=True)

    def calibrate(self, rollouts: list[Record]) -> Ways:
        return {
            "C": self.c_call("reward_scorer_calibrate", rollouts, None, None),
            "Python": lambda: self.scorer.calibrate(rollouts),
            "command": self.command("calibrate", rollouts),
        }

    def evaluate(self, rollouts: list[Record]) -> Ways:
        return {"command": self.command("evaluate", rollouts)}

    def report(self, rollouts: list[Record]) -> Ways:
        return {"command": self.command("report", rollouts, f"--group={rollouts[0]['group']}", "-o", "-")}


def best_time(way: Callable[[], object], server: Server, rounds: int) -> float:
    """A first run fills the caches."""
    times = []
    for _ in range(1 + rounds):
        started = cpu_seconds(server.process.pid)
        way()
        times.append(cpu_seconds(server.process.pid) - started)
    return min(times[1:])


def run(workload: Workload) -> None:
    short, long = (
        join_gold(DATA / f"groups/{name}.jsonl", DATA / f"groups/{name}.gold.jsonl")
        for name in ("math500_small", "math500_r1")
    )
    group, few = short[:GROUP_SIZE], short[: FEW_GROUPS * GROUP_SIZE]
    inputs = {
        Features.judge: [short[:1], short, long],
        Features.groups: [group, short, long],
        Features.step_advantages: [group, short, long],
        Features.calibrate: [few, short, long],
        Features.evaluate: [few, short, long],
        Features.report: [group, short, long],
    }
    rows = []
    with TemporaryDirectory() as name:
        config, cache = Path(name, "config.yaml"), workload.cache or Path(name, "cache")
        config.write_text(json.dumps(workload.fast.config(threads=1)))
        options = [f"--config={config}", "--device=cpu"]
        with running_server("--gold-free", *options) as server:
            scorer = libreward.Scorer(config, "cpu", cache)
            features = Features(scorer, server, [*options, f"--cache={cache}"], Path(name))
            for feature, sets in inputs.items():
                for rollouts in sets:
                    ways = feature(features, rollouts)
                    times = {how: best_time(way, server, workload.rounds) for how, way in ways.items()}
                    label = f"{feature.__name__}, {len(rollouts)} {'long' if rollouts is long else 'short'}"
                    rows.append(
                        [label, *(duration(times[how]) if how in times else "" for how in INTERFACES)]
                    )
    print_table(
        "Features: CPU time with the config `fast`, one thread and cached vectors", ["", *INTERFACES], rows
    )
