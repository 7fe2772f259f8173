"""The reward for OpenRLHF, as the `reward_func` of the file that `--reward.remote_url` names."""

from __future__ import annotations

from typing import Any

from libreward.training import Reward, Settings
from libreward.training.protocols import openrlhf_reply


class RewardFunction:
    """`rewards` is outcome + weight * process reward, and `scores` the outcome alone.

    Takes the keywords of `libreward.training.Settings`.
    """

    def __init__(self, **settings: Any) -> None:
        self._reward = Reward(Settings.of(settings))

    def __call__(self, queries: list[str], prompts: list[str], labels: list[Any], **_: Any) -> dict[str, Any]:
        return openrlhf_reply(self._reward, queries, prompts, labels)
