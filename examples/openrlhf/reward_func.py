"""For OpenRLHF's --reward.remote_url, in place of a server."""

from pathlib import Path

from libreward.openrlhf import RewardFunction

reward_func = RewardFunction(gold=Path(__file__).parents[1] / "problems.jsonl")
