"""The HTTP app behind `reward serve` and the Ray Serve deployment."""

from libreward.server.app import create_app
from libreward.server.gate import Limits

__all__ = ["Limits", "create_app"]
