"""The policy's tokens: numbers, signs, line ends, and the runs of words between them."""

import re
from collections.abc import Iterable, Sequence

import torch

from closed_loop.task import LARGEST_NUMBER

# Ends a trace, and pads. It also starts a trace, as the last token of every prompt.
END = 0
_BOUNDARY = re.compile(r"( \d+| [-+=]|\n)|(?<=\.)")


def _pieces(text: str) -> list[str]:
    return [piece for piece in _BOUNDARY.split(text) if piece]


class Vocabulary:
    """Has as much of a Hugging Face tokenizer as `libreward.dense` uses."""

    all_special_ids = (END,)

    def __init__(self, texts: Iterable[str]) -> None:
        numbers = {f" {number}" for number in range(LARGEST_NUMBER + 1)}
        self.pieces = ["", *sorted(numbers.union(*map(_pieces, texts)))]
        self._ids = {piece: index for index, piece in enumerate(self.pieces)}

    def encode(self, texts: Sequence[str]) -> torch.Tensor:
        """A row for each text, filled up with at least one END."""
        rows = [[self._ids[piece] for piece in _pieces(text)] for text in texts]
        width = max(map(len, rows)) + 1
        return torch.tensor([row + [END] * (width - len(row)) for row in rows])

    def decode(self, ids: Iterable[int], **_: bool) -> str:
        return "".join([self.pieces[index] for index in ids])
