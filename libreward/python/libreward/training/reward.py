"""The core of every adapter."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from libreward.errors import InputError
from libreward.training.local import LocalBackend
from libreward.training.remote import RemoteBackend
from libreward.training.scored import Backend, Request, Scored
from libreward.training.settings import Settings

GOLD_FIELDS = ("id", "problem", "solutions", "answer")


class Reward:
    """Scores a trainer's requests, here or on a server. Each process loads the model on its first use.

    Threads may share one, and a pickle holds only the settings.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # By process id: neither a scorer nor a lock that another thread holds survives a fork.
        self._locks: dict[int, threading.Lock] = {}
        self._backends: dict[int, Backend] = {}

    def __reduce__(self) -> tuple[type[Reward], tuple[Settings]]:
        return type(self), (self.settings,)

    def load(self) -> Backend:
        process, url = os.getpid(), self.settings.url
        with self._locks.setdefault(process, threading.Lock()):
            if process not in self._backends:
                self._backends[process] = RemoteBackend(url) if url else LocalBackend(self.settings)
            return self._backends[process]

    def pick(self, row: Mapping[str, Any], names: Iterable[str] = GOLD_FIELDS) -> dict[str, Any]:
        """Our fields out of a dataset's row, from where `fields` says they are."""
        settings, picked = self.settings, {}
        for name in names:
            try:
                picked[name] = _reach(row, settings.fields.get(name, name))
            except KeyError:
                named = bool(settings.fields.get(name))
                needed = name == "solutions" and not (settings.gold_free or settings.url)
                if (named or needed) and settings.gold is None:
                    raise InputError(
                        f"no `{settings.fields.get(name, name)}` among the trainer's fields "
                        f"({', '.join(map(str, row)) or 'there are none'}): name the right one with "
                        f"fields={{'{name}': NAME}}, or give gold=FILE or gold_free=True"
                    ) from None
        return picked

    def score(self, requests: Sequence[Request], *, judge: bool = True, steps: bool = False) -> list[Scored]:
        """With `judge`, a request without an outcome gets the verifier's, else the built-in check's."""
        backend, verifier = self.load(), self.settings.load_verifier()
        if judge and verifier is not None:
            requests = [
                {**request, "outcome": verdict(verifier(rollout["trace"], rollout["answer"]))}
                if rollout["outcome"] is None
                else request
                for request, rollout in zip(requests, backend.prepare(requests), strict=True)
            ]
        return backend.score(requests, judge, steps)


def verdict(value: Any) -> bool:
    """What a user's verifier returned, as right or wrong."""
    if value not in (1, 0, -1):
        raise InputError(f"the verifier must return True, False, 1, 0 or -1, not {value!r:.200}")
    return bool(value == 1)


def _reach(row: Any, source: str) -> Any:
    if not isinstance(row, Mapping):
        raise KeyError(source)
    if source in row:
        return row[source]
    outer, _, inner = source.partition(".")
    return _reach(row[outer], inner)
