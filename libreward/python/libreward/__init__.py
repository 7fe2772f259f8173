"""A process reward for reasoning traces."""

from libreward.binding.judge import judge
from libreward.binding.results import Alignment, Result, StepReward
from libreward.binding.scorer import Scorer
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
    VerifierError,
)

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
    "VerifierError",
    "judge",
]
