"""The judge of final answers, which needs no model."""

from __future__ import annotations

import ctypes
from numbers import Number

from libreward.binding import capi
from libreward.errors import InputError


def judge(response: str, answer: str | float) -> bool:
    """Whether the final answer of `response` means the same as the gold `answer`.

    The gold may be text, a number, or a whole solution that ends in its answer.
    """
    if not isinstance(response, str):
        raise InputError(f"the response must be a string, not a {type(response).__name__}")
    if not isinstance(answer, (str, Number)):
        raise InputError(f"the answer must be a string or a number, not a {type(answer).__name__}")
    texts = (capi.text(str(value).encode(errors="surrogatepass")) for value in (response, answer))
    is_right = ctypes.c_int()
    capi.check(capi.library().reward_judge(*texts, is_right))
    return bool(is_right.value)
