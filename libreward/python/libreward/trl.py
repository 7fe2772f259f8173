"""For TRL: see docs/trainers.md."""

from typing import TYPE_CHECKING, Any

from libreward.adapters.trl.reward import ProcessReward

if TYPE_CHECKING:
    from libreward.adapters.trl.trainer import StepGRPOTrainer as StepGRPOTrainer

__all__ = ["ProcessReward"]


def __getattr__(name: str) -> Any:
    """The trainer imports TRL, which a process that only scores need not have."""
    if name != "StepGRPOTrainer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from libreward.adapters.trl.trainer import StepGRPOTrainer

    return StepGRPOTrainer
