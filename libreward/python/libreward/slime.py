"""For slime: see docs/trainers.md."""

from libreward.adapters.slime import group_advantages

__all__ = ["group_advantages"]
