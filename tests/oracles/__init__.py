"""Slow, independent statements of what the library computes."""
