"""ONNX Runtime and OpenVINO in int8, on length-sorted batches, with their best batch size and streams."""

import abc
import copy
import queue
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from bench import exports
from bench.timing import seconds_of
from bench.transformer import sample_blocks
from bench.workload import Workload

BATCH_SIZES = (4, 8, 16, 32)


class Runtime(abc.ABC):
    """`streams` batches run at once, and share the workload's threads."""

    name: str

    def __init__(self, workload: Workload, streams: int) -> None:
        self.streams = streams
        self.batch_size = BATCH_SIZES[0]
        self._load(workload)

    def __str__(self) -> str:
        return f"{self.name}, batch {self.batch_size} x {self.streams}"

    @abc.abstractmethod
    def _load(self, workload: Workload) -> None: ...

    @abc.abstractmethod
    def _infer(self, inputs: dict[str, np.ndarray]) -> np.ndarray: ...

    def encode(self, steps: list[list[int]]) -> np.ndarray:
        order = np.argsort([-len(step) for step in steps])
        batches = [
            exports.padded([steps[i] for i in order[start : start + self.batch_size]])
            for start in range(0, len(steps), self.batch_size)
        ]
        with ThreadPoolExecutor(self.streams) as pool:
            return np.concatenate(list(pool.map(self._infer, batches)))[np.argsort(order)]


class OnnxRuntime(Runtime):
    name = "ONNX Runtime int8"

    def _load(self, workload: Workload) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = workload.threads // self.streams
        self._session = onnxruntime.InferenceSession(exports.onnx_int8(workload), options)

    def _infer(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        return self._session.run(None, inputs)[0]


class OpenVino(Runtime):
    name = "OpenVINO int8"

    def _load(self, workload: Workload) -> None:
        import openvino

        settings = {
            "NUM_STREAMS": self.streams,
            "INFERENCE_NUM_THREADS": workload.threads,
            "ENABLE_HYPER_THREADING": True,
        }
        model = openvino.Core().compile_model(exports.openvino_int8(workload), "CPU", settings)
        self._idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for _ in range(self.streams):
            self._idle.put(model.create_infer_request())

    def _infer(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        request = self._idle.get()
        try:
            return request.infer(inputs)[0]
        finally:
            self._idle.put(request)


def tuned(runtime: type[Runtime], workload: Workload, steps: list[list[int]]) -> Runtime:
    """The fastest setting, already warm for `steps`."""
    sample = sample_blocks(sorted(steps, key=len), BATCH_SIZES[-1], count=4)
    candidates = []
    for streams in {1, workload.threads}:
        loaded = runtime(workload, streams)
        for batch_size in BATCH_SIZES:
            candidates.append(copy.copy(loaded))
            candidates[-1].batch_size = batch_size
    # Each runs twice, because kernels are compiled for each new shape.
    best = min(candidates, key=lambda peer: min(seconds_of(peer.encode, sample) for _ in range(2)))
    best.encode(steps)
    return best


def installed(workload: Workload, steps: list[list[int]]) -> list[Runtime]:
    """Each runtime that is there, tuned. None serves a GPU."""
    peers = []
    for runtime in () if workload.on_gpu else (OnnxRuntime, OpenVino):
        try:
            peers.append(tuned(runtime, workload, steps))
        except ModuleNotFoundError as missing:
            print(f"  {runtime.name}: skipped, {missing.name} is not installed")
    return peers
