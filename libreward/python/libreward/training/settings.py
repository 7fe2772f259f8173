"""The keywords that every adapter takes."""

from __future__ import annotations

import dataclasses
import os
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

from libreward.binding.config_source import path_or_name
from libreward.errors import ConfigError

PathName = str | os.PathLike[str]

# With a `url`, all others are the server's to set.
_CLIENT_SETTINGS = ("url", "fields", "verifier")
_FIELDS = ("id", "problem", "prompt", "solutions", "answer", "trace", "outcome")


@dataclasses.dataclass
class Settings:
    """docs/trainers.md explains each."""

    gold: PathName | None = None
    gold_free: bool = False
    fields: Mapping[str, str] = dataclasses.field(default_factory=dict)
    verifier: Callable[..., Any] | str | None = None
    weight: float | None = None
    config: PathName | Mapping[str, Any] | None = None
    device: str = "auto"
    samples: PathName | None = None
    sample_rate: float = 0.01
    url: str | None = dataclasses.field(default=None, repr=False)  # It may hold a token.

    def __post_init__(self) -> None:
        self.fields = dict(self.fields)
        if unknown := sorted(set(self.fields) - set(_FIELDS)):
            raise ConfigError(f"fields has `{unknown[0]}`; its keys are ours: {', '.join(_FIELDS)}")
        if not 0 <= self.sample_rate <= 1:
            raise ConfigError(f"sample_rate must be from 0 to 1, not {self.sample_rate}")
        for field in dataclasses.fields(self):
            if self.url and field.name not in _CLIENT_SETTINGS and getattr(self, field.name) != field.default:
                raise ConfigError(
                    f"with a url, `{field.name}` is the server's to set: give it to `reward serve`"
                )
        # Absolute, because a pickle may be loaded in another working directory.
        for name in ("gold", "config", "samples"):
            if isinstance(path := getattr(self, name), str | os.PathLike):
                setattr(self, name, path_or_name(path) if name == "config" else os.path.abspath(path))

    def load_verifier(self) -> Callable[..., Any] | None:
        if not isinstance(self.verifier, str):
            return self.verifier
        try:
            verifier: Callable[..., Any] = pkgutil.resolve_name(self.verifier)
        except (ImportError, AttributeError, ValueError) as error:
            raise ConfigError(
                f"cannot load the verifier {self.verifier} (module:function): {error}"
            ) from error
        return verifier
