"""What the trainer adapters, the server and the Ray workers share."""

from libreward.training.reward import Reward
from libreward.training.scored import Record, Scored
from libreward.training.settings import Settings

__all__ = ["Record", "Reward", "Scored", "Settings"]
