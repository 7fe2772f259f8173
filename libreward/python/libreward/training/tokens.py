"""The secret that a server asks of its callers."""

from __future__ import annotations

import os
import re

from libreward.errors import ConfigError

VARIABLE = "LIBREWARD_TOKEN"


def is_valid(token: str) -> bool:
    return re.fullmatch(r"[\w-]{16,}", token, re.ASCII) is not None


def checked(token: str | None) -> str | None:
    if token is not None and not is_valid(token):
        raise ConfigError(f"the token ({VARIABLE}) must be at least 16 letters, digits, - or _")
    return token


def from_environment() -> str | None:
    return checked(os.environ.get(VARIABLE))


def hidden(text: str, *secrets: str | None) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, "***")
    return text
