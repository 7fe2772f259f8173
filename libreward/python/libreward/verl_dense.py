"""For verl's PPO: see docs/trainers.md."""

from libreward.adapters.verl.dense_loop import DenseAgentLoop

__all__ = ["DenseAgentLoop"]
