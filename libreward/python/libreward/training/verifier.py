"""Calls a user's verifier, and reads what it returns."""

from __future__ import annotations

import asyncio
import functools
import inspect
import logging
import math
import pkgutil
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent import futures
from typing import Any, NamedTuple, SupportsFloat

from libreward.errors import ConfigError, InputError, RewardError, VerifierError
from libreward.training import math_verify
from libreward.training.settings import Settings

MATH_VERIFY_CPU_SECONDS = 5.0
_POLL_SECONDS = 0.1


class Call(NamedTuple):
    """The verifier gets all of `arguments` and `keywords`, and those of `offered` that it names."""

    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    offered: Mapping[str, Any]


class Verifier:
    """Threads may share one. It does not survive a fork."""

    def __init__(self, settings: Settings) -> None:
        self._keywords = settings.verifier_kwargs
        self._timeout = settings.verifier_timeout
        if settings.verifier == math_verify.NAME:
            self._function: Callable[..., Any] = math_verify.MathVerify(MATH_VERIFY_CPU_SECONDS)
            self._timeout = None  # It has a limit of its own.
        else:
            self._function = _resolve(settings.verifier)
        self._signature = inspect.signature(self._function)
        try:
            self._signature.bind_partial(**self._keywords)
        except TypeError as error:
            raise ConfigError(f"neither libreward nor the verifier takes that keyword: {error}") from None
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None

    def accepts(self, call: Call) -> bool:
        try:
            self._signature.bind(*call.arguments, **self._keywords_for(call))
        except TypeError:
            return False
        return True

    def outcomes(self, calls: Iterable[Call], cancel: threading.Event | None = None) -> list[float | None]:
        """From 0 to 1, or None where it abstains. An async verifier's calls run at the same time."""
        started: list[Any] = []
        try:
            for call in calls:
                started.append(self._start(call, cancel))
            return [outcome_of(self._finish(value, cancel)) for value in started]
        except (RewardError, futures.CancelledError):
            raise
        except Exception as error:
            raise VerifierError(f"the verifier raised {described(error)}") from error
        finally:
            for value in started:
                if isinstance(value, _Running):
                    value.future.cancel()

    def _keywords_for(self, call: Call) -> dict[str, Any]:
        names = list(self._signature.parameters)[len(call.arguments) :]
        named = {name: call.offered[name] for name in names if name in call.offered}
        return {**named, **call.keywords, **self._keywords}

    def _start(self, call: Call, cancel: threading.Event | None) -> Any:
        _stop_if_set(cancel)
        run = functools.partial(self._function, *call.arguments, **self._keywords_for(call))
        # Without a limit it stays on the caller's thread, where a verifier may rely on signals.
        value = run() if self._timeout is None else self._finish(_Running(_on_new_thread(run)), cancel)
        if inspect.isawaitable(value):
            return _Running(asyncio.run_coroutine_threadsafe(_awaited(value), self._event_loop()))
        return value

    def _finish(self, value: Any, cancel: threading.Event | None) -> Any:
        if not isinstance(value, _Running):
            return value
        while not futures.wait([value.future], _POLL_SECONDS).done:
            _stop_if_set(cancel)
            if self._timeout is not None and time.monotonic() - value.since > self._timeout:
                message = "the verifier took more than %g s, so an answer counts as wrong"
                logging.getLogger("libreward").warning(message, self._timeout)
                return False
        return value.future.result()

    def _event_loop(self) -> asyncio.AbstractEventLoop:
        """One for all calls, since a verifier's connections belong to the loop that opened them."""
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                _on_new_thread(self._loop.run_forever)
            return self._loop


def outcome_of(verdict: Any) -> float | None:
    """Reads what verifiers return in TRL, verl and slime, where -1 is wrong and NaN abstains."""
    value = verdict.get("acc", verdict.get("score", verdict)) if isinstance(verdict, Mapping) else verdict
    if value is None:
        return None
    if isinstance(value, SupportsFloat):
        if math.isnan(number := float(value)):
            return None
        if number == -1 or 0 <= number <= 1:
            return max(number, 0.0)
    raise InputError(
        f"the verifier must return True, False, a number from 0 to 1, -1 or None, not {verdict!r:.200}"
    )


def described(error: Exception) -> str:
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} at {where.filename}:{where.lineno}"


class _Running:
    def __init__(self, future: futures.Future[Any]) -> None:
        self.future = future
        self.since = time.monotonic()


def _resolve(verifier: Any) -> Callable[..., Any]:
    try:
        function: Callable[..., Any] = (
            pkgutil.resolve_name(verifier) if isinstance(verifier, str) else verifier
        )
    except (ImportError, AttributeError, ValueError) as error:
        raise ConfigError(f"cannot load the verifier {verifier} (module:function): {error}") from error
    if not callable(function):
        raise ConfigError(
            f"the verifier must be a function, module:function or math-verify, not {verifier!r}"
        )
    return function


def _stop_if_set(cancel: threading.Event | None) -> None:
    if cancel is not None and cancel.is_set():
        raise futures.CancelledError


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    return await awaitable


def _on_new_thread(function: Callable[[], Any]) -> futures.Future[Any]:
    """A daemon thread. An executor's would keep the process from ending while a verifier hangs."""
    future: futures.Future[Any] = futures.Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="libreward-verifier", daemon=True).start()
    return future
