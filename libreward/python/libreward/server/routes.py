"""What each POST route makes of its body."""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable
from typing import Any

from fastapi import HTTPException

from libreward.errors import InputError
from libreward.training import Reward
from libreward.training.protocols import openrlhf_reply, slime_reply


@dataclasses.dataclass
class Job:
    reward: Reward
    config_hash: str
    max_rollouts: int
    body: dict[str, Any]
    cancel: threading.Event

    def required(self, *names: str) -> list[Any]:
        for name in names:
            if name not in self.body:
                raise InputError(f"the body has no `{name}`")
        return [self.body[name] for name in names]

    def one_per_rollout(self, name: str) -> list[Any]:
        [values] = self.required(name)
        if not isinstance(values, list):
            raise InputError(f"`{name}` must be a list")
        if len(values) > self.max_rollouts:
            cause = f"the request has {len(values)} rollouts, more than {self.max_rollouts} (--max-rollouts)"
            raise HTTPException(413, cause)
        return values

    def options(self) -> dict[str, Any]:
        """The caller names its own records' fields. The server's are for the gold file and for labels."""
        fields = self.body.get("fields") or {}
        if not isinstance(fields, dict):
            raise InputError("`fields` must be an object")
        return {"judge": bool(self.body.get("judge")), "fields": fields}


def _score(job: Job) -> object:
    rollouts, steps = job.one_per_rollout("rollouts"), bool(job.body.get("steps"))
    scored = job.reward.score(rollouts, steps=steps, cancel=job.cancel, **job.options())
    return {
        "results": [one.result for one in scored],
        "outcomes": [one.outcome for one in scored],
        "config_hash": job.config_hash,
    }


def _prepare(job: Job) -> object:
    rollouts = job.reward.prepare(job.one_per_rollout("rollouts"), cancel=job.cancel, **job.options())
    return {"rollouts": rollouts, "config_hash": job.config_hash}


def _check(job: Job) -> object:
    job.reward.check(job.one_per_rollout("rollouts"), **job.options())
    return {"config_hash": job.config_hash}


def _openrlhf(job: Job) -> object:
    prompts, labels = job.required("prompts", "labels")
    return openrlhf_reply(job.reward, job.one_per_rollout("query"), prompts, labels, job.cancel)


def _slime_terms(job: Job) -> dict[str, float]:
    prompt, response, label = job.required("prompt", "response", "label")
    return slime_reply(job.reward, prompt, response, label, job.cancel)


ROUTES: dict[str, Callable[[Job], object]] = {
    "/score": _score,
    "/prepare": _prepare,
    "/check": _check,
    "/get_reward": _openrlhf,
    "/slime": lambda job: _slime_terms(job)["reward"],
    "/slime/terms": _slime_terms,
}
