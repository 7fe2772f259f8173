"""What the commands `generate` and `report` do alike."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable

from libreward.errors import RewardError


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def exit_status(command: Callable[[], None]) -> int:
    """Runs a command, and puts a failure into one line."""
    try:
        command()
    except (RewardError, OSError) as error:
        print(f"reward: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
