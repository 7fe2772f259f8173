"""The library's encoder alone, for comparing it with references and peers."""

from __future__ import annotations

import ctypes
import itertools
import weakref
from collections.abc import Sequence

import numpy as np

from support import probe


class Encoder:
    def __init__(self, model: str, device: str = "cpu", precision: str = "float32", threads: int = 2) -> None:
        self._library = probe("encoder")
        self._handle, self._width = ctypes.c_void_p(), ctypes.c_size_t()
        names = (str(name).encode() for name in (model, device, precision))
        self._call("encoder_open", *names, threads, ctypes.byref(self._handle), ctypes.byref(self._width))
        weakref.finalize(self, self._library.encoder_close, self._handle)
        self.seconds = 0.0

    def _call(self, name: str, *arguments: object) -> None:
        function = getattr(self._library, name)
        function.restype = ctypes.c_char_p
        if message := function(*arguments):
            raise RuntimeError(message.decode())

    def encode(self, steps: Sequence[Sequence[int]]) -> np.ndarray:
        """A unit vector for each list of token ids. `seconds` is then the time that this took in C++."""
        tokens = np.fromiter(itertools.chain.from_iterable(steps), np.int32)
        lengths = np.fromiter(map(len, steps), np.int32)
        vectors = np.empty((len(steps), self._width.value), np.float32)
        seconds = ctypes.c_double()
        count = ctypes.c_size_t(len(steps))
        self._call(
            "encoder_encode",
            self._handle,
            tokens.ctypes,
            lengths.ctypes,
            count,
            vectors.ctypes,
            ctypes.byref(seconds),
        )
        self.seconds = seconds.value
        return vectors
