"""Scores in this process."""

from __future__ import annotations

import functools
import logging
import threading
from collections.abc import Sequence
from typing import Any

from libreward.binding.preparer import Preparer
from libreward.binding.scorer import Scorer
from libreward.training.per_process import PerProcess
from libreward.training.samples import Samples
from libreward.training.scored import Fields, Record, Scored
from libreward.training.settings import Settings


class LocalBackend:
    def __init__(self, settings: Settings) -> None:
        self._preparer = Preparer(settings.gold, settings.fields, settings.gold_free)
        self._model = PerProcess(functools.partial(_load, settings))
        self._warns_of_no_gold = not settings.gold_free
        self._has_gold_file = settings.gold is not None

    @property
    def scorer(self) -> Scorer:
        return self._model.get()[0]

    def check(self, records: Sequence[Record], fields: Fields, judge: bool) -> None:
        self._preparer.check(records, fields=fields, judge=judge)

    def prepare(self, records: Sequence[Record], fields: Fields, judge: bool) -> list[dict[str, Any]]:
        return self._preparer.prepare(records, judge, fields=fields)

    def score(
        self,
        records: Sequence[Record],
        fields: Fields,
        judge: bool,
        steps: bool,
        cancel: threading.Event | None,
    ) -> list[Scored]:
        scorer, samples = self._model.get()
        lines = self._preparer.score(
            scorer,
            records,
            fields=fields,
            judge=judge,
            steps=steps,
            rollouts=samples is not None,
            cancelled=None if cancel is None else cancel.is_set,
        )
        results = [line["result"] for line in lines]
        if samples is not None:
            samples.offer([line["rollout"] for line in lines], results)
        expects_gold = self._warns_of_no_gold and (self._has_gold_file or fields.get("solutions"))
        if expects_gold and any(result["flags"]["gold_free"] for result in results):
            self._warns_of_no_gold = False
            logging.getLogger("libreward").warning(
                "libreward found no gold for a rollout, and scored it without. That is usual in validation; "
                "if libreward/flags/gold_free stays high in training, check `gold` and `fields`"
            )
        return [Scored(line["result"], line["outcome"]) for line in lines]


def _load(settings: Settings) -> tuple[Scorer, Samples | None]:
    scorer = Scorer(settings.config, settings.device, weight=settings.weight)
    if settings.device == "auto" and scorer.device == "cpu":
        # A reward worker under Ray has no GPU, and the run would only seem slow.
        logging.getLogger("libreward").warning("libreward has no GPU, and scores on the CPU")
    if settings.samples is None:
        return scorer, None
    return scorer, Samples(settings.samples, settings.sample_rate, scorer)
