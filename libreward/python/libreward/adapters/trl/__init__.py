"""For TRL. Only `trainer` imports it."""
