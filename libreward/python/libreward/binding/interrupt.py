"""Lets Ctrl-C, or any signal handler that raises, end a call into the library."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Iterator
from typing import Any

from libreward.binding.capi import ShouldCancel


@contextlib.contextmanager
def cancel_on_signal(cancelled: Callable[[], bool] | None = None) -> Iterator[Any]:
    """Gives a `should_cancel` callback. What a handler raises in it is raised when the block ends."""
    raised: list[BaseException] = []

    # Python runs pending handlers on entering the callback, and ctypes discards what escapes from it. A plain
    # function would be entered before its `try`; a generator resumes inside it.
    def polls() -> Generator[bool, None, None]:
        try:
            while True:
                yield cancelled is not None and bool(cancelled())
        except GeneratorExit:
            return
        except BaseException as error:
            raised.append(error)
        while True:
            yield True

    answers = polls()
    next(answers)
    try:
        yield ShouldCancel(answers.send)
    finally:
        if raised:
            raise raised[0] from None
