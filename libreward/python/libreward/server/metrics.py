"""What the server tells Prometheus."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from libreward.training import Record, Reward, Scored, Settings


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.requests = Counter("libreward_requests", "Answered", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "libreward_request_seconds",
            "From arrival to answer",
            buckets=(0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 60, 120, 180),
            registry=registry,
        )
        self.queue = Gauge("libreward_queue", "Requests waiting or being scored", registry=registry)
        self.rollouts = Counter("libreward_rollouts", "Scored", registry=registry)
        self.sums = Gauge("libreward_sum", "Of each value, over all rollouts", ["name"], registry=registry)


class MeteredReward(Reward):
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        super().__init__(settings)
        self._metrics = metrics

    def score(self, records: Sequence[Record], **options: Any) -> list[Scored]:
        scored = super().score(records, **options)
        self._metrics.rollouts.inc(len(scored))
        for one in scored:
            for name, value in {"reward": one.reward, "acc": one.accuracy, **one.metrics()}.items():
                self._metrics.sums.labels(name.removeprefix("libreward/")).inc(value)
        return scored
