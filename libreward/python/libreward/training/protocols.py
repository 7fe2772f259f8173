"""OpenRLHF's and slime's messages, which the server and the in-process adapter both answer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from libreward.errors import InputError
from libreward.training.reward import Reward


def _gold_in_label(reward: Reward, label: Any) -> dict[str, Any]:
    """A label is the answer, or an object with any of our gold fields."""
    if isinstance(label, Mapping):
        return reward.pick(label)
    return {"answer": label}


def openrlhf_reply(reward: Reward, queries: Any, prompts: Any, labels: Any) -> dict[str, Any]:
    """OpenRLHF sends one rollout, and wraps each value in a tensor of its own: so one gets bare numbers."""
    lists = (queries, prompts, labels)
    if not all(isinstance(values, list) and len(values) == len(queries) for values in lists):
        raise InputError("`query`, `prompts` and `labels` must be lists of one length")
    scored = reward.score(
        [
            _gold_in_label(reward, label) | {"query": query, "prompt": prompt}
            for query, prompt, label in zip(*lists, strict=True)
        ]
    )
    metrics = [one.metrics() for one in scored]

    def shaped(values: list[float]) -> float | list[float]:
        return values[0] if len(values) == 1 else values

    return {
        "rewards": shaped([one.reward for one in scored]),
        "scores": shaped([one.accuracy for one in scored]),
        "extra_logs": {name: shaped([one[name] for one in metrics]) for name in next(iter(metrics), ())},
    }


def slime_reply(reward: Reward, prompt: Any, response: Any, label: Any) -> dict[str, float]:
    [scored] = reward.score([_gold_in_label(reward, label) | {"prompt": prompt, "response": response}])
    return {"reward": scored.reward, "acc": scored.accuracy, **scored.metrics()}
