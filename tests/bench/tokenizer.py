"""Our segmenter and tokenizer together, beside Hugging Face's tokenizer alone."""

import os
from collections.abc import Callable, Sequence
from typing import Any
from unittest import mock

from tokenizers import Tokenizer

from bench.timing import print_race, race, rates, seconds_of
from bench.workload import Workload


def time_each(tokenize: Callable[[Any], object], traces: Sequence[object]) -> float:
    tokenize(traces[0])  # Or it would pay for tidying the heap that its rival left.
    return sum(seconds_of(tokenize, trace) for trace in traces)


def run(workload: Workload) -> None:
    traces = [rollout["trace"] for rollout in workload.rollouts[: workload.scaled(32)]]
    encoded = [trace.encode() for trace in traces]
    steps = [workload.lines(trace) for trace in traces]
    peer = Tokenizer.from_file(str(workload.model / "tokenizer.json"))
    peer.no_padding()
    peer.enable_truncation(384)
    contenders = {
        "Hugging Face": lambda: time_each(peer.encode_batch_fast, steps),
        "libreward": lambda: time_each(workload.text.count_steps, encoded),
    }
    with mock.patch.dict(os.environ, TOKENIZERS_PARALLELISM="false"):
        times = race(contenders, workload.rounds)
    megabytes = sum(map(len, encoded)) / 1e6
    title = f"Tokenizer: {megabytes:.2f} MB, one thread"
    print_race(title, times, "Hugging Face", **{"MB/s": rates(megabytes, times, decimals=1)})
