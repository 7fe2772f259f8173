"""A process reward for reasoning traces."""

from libreward.errors import (
    ConfigError,
    DeviceError,
    ForkedError,
    InputError,
    InstallError,
    ModelError,
    OutOfMemoryError,
    RewardError,
    ServerError,
)
from libreward.results import Alignment, Result, StepReward
from libreward.scorer import Scorer

__all__ = [
    "Alignment",
    "ConfigError",
    "DeviceError",
    "ForkedError",
    "InputError",
    "InstallError",
    "ModelError",
    "OutOfMemoryError",
    "Result",
    "RewardError",
    "Scorer",
    "ServerError",
    "StepReward",
]
