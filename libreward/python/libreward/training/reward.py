"""The core of every adapter."""

from __future__ import annotations

import functools
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from libreward.training.local import LocalBackend
from libreward.training.per_process import PerProcess
from libreward.training.remote import RemoteBackend
from libreward.training.scored import Backend, Fields, Record, Scored
from libreward.training.settings import Settings
from libreward.training.verifier import Call, Verifier

# The `outcome` of a record on which a verifier gave no verdict.
ABSTAIN = "abstain"
CHECKED_ROWS = 1024


class Reward:
    """Scores a trainer's records, here or on a server. Each process loads the model on its first use.

    Threads may share one, and a pickle holds only the settings. A method's `fields` take the place of the
    settings' for those records. Setting its `cancel` ends the call with an exception.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        backend = RemoteBackend if settings.url else LocalBackend
        self._backend: PerProcess[Backend] = PerProcess(functools.partial(backend, settings))
        self._verifier = PerProcess(functools.partial(Verifier, settings))
        self.is_checked = False

    def __reduce__(self) -> tuple[type[Reward], tuple[Settings]]:
        return type(self), (self.settings,)

    @property
    def backend(self) -> Backend:
        return self._backend.get()

    @property
    def verifier(self) -> Verifier | None:
        return None if self.settings.verifier is None else self._verifier.get()

    def check(self, records: Sequence[Record], *, judge: bool = True, fields: Fields | None = None) -> None:
        """Raises if the settings do not fit these records of the training set, which need no trace."""
        self.backend.check(records, self._fields(fields), self.verifier is None and judge)
        self.is_checked = True

    def prepare(
        self,
        records: Sequence[Record],
        *,
        judge: bool = False,
        fields: Fields | None = None,
        cancel: threading.Event | None = None,
    ) -> list[dict[str, Any]]:
        """Each record as a rollout, with its bare trace and its gold. Needs no model."""
        verifier = self.verifier if judge else None
        rollouts = self.backend.prepare(records, self._fields(fields), judge and verifier is None)
        unjudged = []
        for record, rollout in zip(records, rollouts, strict=True):
            if _abstains(record):
                rollout["outcome"] = ABSTAIN
            elif rollout["outcome"] is None:
                row = record.get("dataset_row", {})
                offered = {**record, **rollout, **(row if isinstance(row, Mapping) else {})}
                unjudged.append((rollout, Call((rollout["trace"], rollout["answer"]), {}, offered)))
        if verifier is not None:
            outcomes = verifier.outcomes((call for _, call in unjudged), cancel)
            for (rollout, _), outcome in zip(unjudged, outcomes, strict=True):
                rollout["outcome"] = outcome_field(outcome)
        return rollouts

    def score(
        self,
        records: Sequence[Record],
        *,
        judge: bool = True,
        steps: bool = False,
        fields: Fields | None = None,
        cancel: threading.Event | None = None,
    ) -> list[Scored]:
        """With `judge`, a record without an outcome gets the verifier's, else the built-in judge's."""
        if judge and self.verifier is not None and not all(map(_has_outcome, records)):
            records, fields = self.prepare(records, judge=True, fields=fields, cancel=cancel), {}
        # Paid as a wrong answer, or a policy could gain by baffling the verifier. It is no one's sibling.
        abstained = [judge and _abstains(record) for record in records]
        records = [
            {**record, "outcome": 0, "group": None} if abstains else record
            for record, abstains in zip(records, abstained, strict=True)
        ]
        scored = self.backend.score(records, self._fields(fields), judge, steps, cancel)
        return [
            Scored(one.result, None, abstained=True) if abstains else one
            for one, abstains in zip(scored, abstained, strict=True)
        ]

    def _fields(self, fields: Fields | None) -> Fields:
        return self.settings.fields if fields is None else fields


_shared: list[Reward] = []
_shared_lock = PerProcess(threading.Lock)


def shared_reward(settings: Settings) -> Reward:
    """One for equal settings, for trainers that call a plain function and give the settings each time."""
    with _shared_lock.get():
        if known := next((reward for reward in _shared if reward.settings == settings), None):
            return known
        reward = Reward(settings)
        for other in _shared:  # Another verifier needs no other model.
            if other.settings.without_verifier() == settings.without_verifier():
                reward._backend = other._backend
        _shared.append(reward)
        return reward


def outcome_field(outcome: float | None) -> float | str:
    """A verifier's outcome, as a record holds it."""
    return ABSTAIN if outcome is None else outcome


def rows_to_check(dataset: Any) -> list[Any]:
    """Rows from all over a dataset that has a length, since it may join several sources end to end."""
    count = min(len(dataset), CHECKED_ROWS)
    return [dataset[number * len(dataset) // count] for number in range(count)]


# A record that is no dict is the backend's to refuse.
def _has_outcome(record: Record) -> bool:
    return isinstance(record, Mapping) and record.get("outcome") is not None


def _abstains(record: Record) -> bool:
    return _has_outcome(record) and isinstance(record["outcome"], str) and record["outcome"] == ABSTAIN
