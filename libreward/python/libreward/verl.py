"""The reward for verl: reward.custom_reward_function.path=pkg://libreward.verl"""

from __future__ import annotations

import dataclasses
import warnings
from collections.abc import Mapping
from typing import Any

from libreward.training import Reward, Scored, Settings
from libreward.training.reward import verdict

# verl gives the settings anew with every rollout.
_rewards: dict[str, Reward] = {}


def compute_score(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None = None,
    reward_router_address: Any = None,
    reward_model_tokenizer: Any = None,
    **settings: Any,
) -> dict[str, float]:
    """`score` is outcome + weight * process reward, and `acc` the outcome alone.

    `reward_kwargs` are the keywords of `libreward.training.Settings`. The `verifier` is a function that verl
    itself could call: the run's former `compute_score`.
    """
    return extras(score_response(data_source, solution_str, ground_truth, extra_info, Settings(**settings)))


def score_response(
    data_source: Any,
    response: str,
    ground_truth: Any,
    extra_info: Mapping[str, Any] | None,
    settings: Settings,
    prompt: Any = None,
    steps: bool = False,
) -> Scored:
    verifier, settings = settings.load_verifier(), dataclasses.replace(settings, verifier=None)
    reward = _rewards.setdefault(f"{settings!r} {settings.url}", Reward(settings))
    row = extra_info or {}
    # So that one `fields` serves both the rows and the dataset file as gold.
    request = reward.pick({**row, "extra_info": row}, ("id", "problem", "solutions"))
    if "problem" not in request and not (prompt or settings.gold or settings.url):
        advice = "verl passes no prompt, so echoing the problem may be rewarded: set fields.problem or gold"
        warnings.warn(advice, stacklevel=1)
    request |= {"trace": response, "answer": ground_truth, "prompt": prompt}
    if verifier is not None:
        judged = verifier(
            data_source=data_source, solution_str=response, ground_truth=ground_truth, extra_info=extra_info
        )
        request["outcome"] = verdict(
            judged.get("acc", judged.get("score")) if isinstance(judged, Mapping) else judged
        )
    [scored] = reward.score([request], steps=steps)
    return scored


def extras(scored: Scored) -> dict[str, float]:
    return {"score": scored.reward, "acc": scored.accuracy, **scored.metrics()}
