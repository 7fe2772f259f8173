"""For OpenRLHF: see docs/trainers.md."""

from libreward.adapters.openrlhf import RewardFunction

__all__ = ["RewardFunction"]
