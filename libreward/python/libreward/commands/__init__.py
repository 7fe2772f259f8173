"""The subcommands of `reward` that are written in Python."""
