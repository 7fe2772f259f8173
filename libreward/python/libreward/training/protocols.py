"""OpenRLHF's and slime's messages, which the server and the in-process adapters both answer."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any

from libreward.errors import InputError
from libreward.training.reward import Reward


def gold_in_label(label: Any) -> dict[str, Any]:
    """A label is the answer, or an object with any of our gold fields."""
    return {"dataset_row": label} if isinstance(label, Mapping) else {"dataset_row": {}, "answer": label}


def openrlhf_reply(
    reward: Reward, queries: Any, prompts: Any, labels: Any, cancel: threading.Event | None = None
) -> dict[str, Any]:
    """OpenRLHF sends one rollout, and wraps each value in a tensor of its own: so one gets bare numbers."""
    lists = (queries, prompts, labels)
    if not all(isinstance(values, list) and len(values) == len(queries) for values in lists):
        raise InputError("`query`, `prompts` and `labels` must be lists of one length")
    records = [
        gold_in_label(label) | {"query": query, "prompt": prompt}
        for query, prompt, label in zip(*lists, strict=True)
    ]
    scored = reward.score(records, cancel=cancel)
    # OpenRLHF reports `rewards` as pass@k and picks checkpoints by them, and does not say when it validates.
    rewards = [
        one.accuracy if isinstance(label, Mapping) and label.get("validation") else one.reward
        for one, label in zip(scored, labels, strict=True)
    ]
    metrics = [one.metrics() | {"libreward/acc": one.accuracy} for one in scored]

    def shaped(values: list[float]) -> float | list[float]:
        return values[0] if len(values) == 1 else values

    return {
        "rewards": shaped(rewards),
        "scores": shaped([one.accuracy for one in scored]),
        "extra_logs": {name: shaped([one[name] for one in metrics]) for name in next(iter(metrics), ())},
    }


def slime_reply(
    reward: Reward, prompt: Any, response: Any, label: Any, cancel: threading.Event | None = None
) -> dict[str, float]:
    [scored] = reward.score([gold_in_label(label) | {"prompt": prompt, "response": response}], cancel=cancel)
    return {"reward": scored.reward, "acc": scored.accuracy, **scored.metrics()}
