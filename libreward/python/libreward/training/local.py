"""Scores in this process."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from libreward.binding.scorer import Scorer
from libreward.training.preparer import Preparer
from libreward.training.samples import Samples
from libreward.training.scored import Request, Scored
from libreward.training.settings import Settings


class LocalBackend:
    def __init__(self, settings: Settings) -> None:
        self._preparer = Preparer(settings)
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
        rollouts = self._preparer.prepare(requests, judge)
        results = self.scorer.score(rollouts, steps=steps)
        if self._samples is not None:
            self._samples.offer(rollouts, results)
        return [Scored(result, rollout["outcome"]) for rollout, result in zip(rollouts, results, strict=True)]
