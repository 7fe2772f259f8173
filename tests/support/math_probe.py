"""The reader of formulas, through tests/probe/math.cpp. Spans are in bytes of UTF-8."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_size_t, c_uint8, c_uint16, c_uint64
from functools import cache
from typing import NamedTuple

from . import probe

KINDS = ("numeral", "value", "expression", "equation", "operand")
SPAN = [("start", c_size_t), ("end", c_size_t)]


class Span(ctypes.Structure):
    _fields_ = SPAN


class Claim(ctypes.Structure):
    _fields_ = [
        *SPAN,
        ("fingerprint", c_uint64),
        ("kind", c_uint8),
        ("value", c_double),
        ("is_integer", c_bool),
        ("size", c_uint16),
    ]


class Check(ctypes.Structure):
    _fields_ = [*SPAN, ("holds", c_bool), ("left", c_uint64), ("right", c_uint64), ("idle", c_bool)]


class View(ctypes.Structure):
    _fields_ = [
        ("claims", POINTER(Claim)),
        ("claim_count", c_size_t),
        ("checks", POINTER(Check)),
        ("check_count", c_size_t),
        ("unread", POINTER(Span)),
        ("unread_count", c_size_t),
    ]


class Formulas(NamedTuple):
    claims: list[Claim]
    checks: list[Check]
    unread: list[Span]


@cache
def library() -> ctypes.CDLL:
    loaded = probe("math")
    loaded.math_read_formulas.argtypes = [c_char_p, c_size_t, POINTER(View)]
    loaded.math_read_formulas.restype = None
    return loaded


def view_of(text: bytes) -> View:
    """Valid until this thread's next call."""
    view = View()
    library().math_read_formulas(text, len(text), view)
    return view


def read_formulas(text: str) -> Formulas:
    view = view_of(text.encode(errors="surrogatepass"))
    return Formulas(
        [Claim.from_buffer_copy(claim) for claim in view.claims[: view.claim_count]],
        [Check.from_buffer_copy(check) for check in view.checks[: view.check_count]],
        [Span.from_buffer_copy(span) for span in view.unread[: view.unread_count]],
    )
