"""Scores in this process."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from libreward.binding.preparer import Preparer
from libreward.binding.scorer import Scorer
from libreward.training.samples import Samples
from libreward.training.scored import Request, Scored
from libreward.training.settings import Settings


class LocalBackend:
    def __init__(self, settings: Settings) -> None:
        self._preparer = Preparer(settings.gold, settings.fields, settings.gold_free)
        self.scorer = Scorer(settings.config, settings.device, weight=settings.weight)
        if settings.device == "auto" and self.scorer.device == "cpu":
            # Ray hides the GPUs from reward workers, and the run would only seem slow.
            logging.getLogger("libreward").warning("libreward sees no GPU, and scores on the CPU")
        self._samples = None
        if settings.samples is not None:
            self._samples = Samples(settings.samples, settings.sample_rate, self.scorer)

    def prepare(self, requests: Sequence[Request]) -> list[dict[str, Any]]:
        return self._preparer.prepare(requests, judge=False)

    def score(self, requests: Sequence[Request], judge: bool, steps: bool) -> list[Scored]:
        saves = self._samples is not None
        scored = self._preparer.score(self.scorer, requests, judge=judge, steps=steps, rollouts=saves)
        if self._samples is not None:
            self._samples.offer([one["rollout"] for one in scored], [one["result"] for one in scored])
        return [Scored(one["result"], one["outcome"]) for one in scored]
