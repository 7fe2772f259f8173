"""sentence-transformers at its best: float16 on a GPU, and the batch size that suits the steps."""

import functools
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from bench.timing import seconds_of
from bench.workload import Workload

CPU_BATCH_SIZES = (8, 16, 32, 64)
GPU_BATCH_SIZES = (128, 256, 512, 1024)

T = TypeVar("T")


@functools.cache
def load(workload: Workload) -> SentenceTransformer:
    torch.set_num_threads(workload.threads)
    model = SentenceTransformer(str(workload.model), device=workload.device)
    if workload.on_gpu:
        model.half()
    model.encode(["Warm up."])
    return model


def sample_blocks(by_length: Sequence[T], block: int, count: int = 3) -> list[T]:
    """A few runs of neighbours, whose batches are padded as little as those of the whole list."""
    if len(by_length) <= block * count:
        return list(by_length)
    starts = np.linspace(0, len(by_length) - block, 2 * count + 1, dtype=int)[1::2]
    return [item for start in starts for item in by_length[start : start + block]]


class TunedTransformer:
    def __init__(self, workload: Workload, steps: Sequence[str]) -> None:
        self._model = load(workload)
        sizes = GPU_BATCH_SIZES if workload.on_gpu else CPU_BATCH_SIZES
        sample = sample_blocks(sorted(steps, key=len), sizes[-1])
        if workload.on_gpu:  # The first use of a shape loads kernels and grows the allocator.
            self._encode(sample, sizes[-1])
        useful = [size for size in sizes if size < 2 * len(sample)] or sizes[:1]
        self.batch_size = min(useful, key=lambda size: seconds_of(self._encode, sample, size))

    def encode(self, steps: list[str]) -> np.ndarray:
        return self._encode(steps, self.batch_size)

    def _encode(self, steps: list[str], batch_size: int) -> np.ndarray:
        # One tensor for all steps saves a transfer for each batch.
        vectors = self._model.encode(steps, batch_size=batch_size, convert_to_tensor=True)
        return torch.nn.functional.normalize(vectors.float()).cpu().numpy()
