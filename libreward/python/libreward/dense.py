"""Rewards and advantages for each token: see docs/trainers.md."""

from libreward.adapters.dense import decode, token_advantages, token_rewards

__all__ = ["decode", "token_advantages", "token_rewards"]
