"""The reward for TRL's GRPOTrainer and RLOOTrainer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from libreward.errors import ConfigError
from libreward.training import Reward, Settings


class ProcessReward:
    """An item of `reward_funcs`. Takes the keywords of `libreward.training.Settings`.

    It gives the process reward alone, for `reward_weights` to weigh against the run's other rewards. With
    `outcome=True` or a `verifier`, it gives outcome + weight * process reward and needs no other.
    """

    def __init__(self, *, outcome: bool = False, name: str = "process_reward", **settings: Any) -> None:
        self.__name__ = name  # What TRL logs it as.
        self._reward = Reward(Settings(**settings))
        self._judge = outcome or self._reward.settings.verifier is not None
        if self._reward.settings.weight is not None and not self._judge:
            raise ConfigError("`weight` needs outcome=True; without it, set the trainer's `reward_weights`")

    def __call__(
        self,
        prompts: Sequence[Any],
        completions: Sequence[Any],
        log_metric: Callable[[str, float], None] | None = None,
        **others: Any,
    ) -> list[float]:
        columns = {name: values for name, values in others.items() if isinstance(values, list | tuple)}
        requests = [
            self._reward.pick({name: values[index] for name, values in columns.items()})
            | {"prompt": prompt, "trace": completion or ""}
            for index, (prompt, completion) in enumerate(zip(prompts, completions, strict=True))
        ]
        scored = self._reward.score(requests, judge=self._judge)
        if log_metric is not None:
            rows = [
                one.metrics() | ({"libreward/acc": one.accuracy} if self._judge else {}) for one in scored
            ]
            for name in next(iter(rows), ()):
                log_metric(name, fmean(row[name] for row in rows))
        return [one.reward for one in scored]
