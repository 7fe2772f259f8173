"""For Ray: see docs/server.md."""

from libreward.adapters.ray.data import score_dataset
from libreward.adapters.ray.serve import deployment

__all__ = ["deployment", "score_dataset"]
