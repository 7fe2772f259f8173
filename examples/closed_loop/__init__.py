"""Trains a small policy with and without the reward, and compares them: see docs/learning.md."""
