"""What the trainer adapters, the server and the Ray workers share."""

from libreward.training.reward import Reward
from libreward.training.scored import Request, Scored
from libreward.training.settings import Settings

__all__ = ["Request", "Reward", "Scored", "Settings"]
