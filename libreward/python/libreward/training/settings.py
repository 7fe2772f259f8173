"""The keywords that every adapter takes."""

from __future__ import annotations

import dataclasses
import difflib
import os
from collections.abc import Callable, Mapping
from typing import Any

from libreward.binding.config_source import path_or_name
from libreward.errors import ConfigError

PathName = str | os.PathLike[str]

# With a `url`, all others are the server's to set.
_CLIENT_SETTINGS = ("url", "fields", "gold_free", "verifier", "verifier_kwargs", "verifier_timeout")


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
    verifier_kwargs: Mapping[str, Any] = dataclasses.field(default_factory=dict, repr=False)  # Or a key.
    verifier_timeout: float | None = None

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Settings:
        """Keywords that are not ours go to the verifier."""
        names = [field.name for field in dataclasses.fields(cls)]
        ours = {name: value for name, value in keywords.items() if name in names}
        others = {name: value for name, value in keywords.items() if name not in names}
        for name in others:  # A verifier that takes any keyword would hide a misspelt setting.
            if close := difflib.get_close_matches(name, names, n=1, cutoff=0.8):
                raise ConfigError(
                    f"`{name}` is no setting of libreward: write `{close[0]}`, or if it is for the verifier, "
                    "put it in `verifier_kwargs`"
                )
        ours["verifier_kwargs"] = {**ours.get("verifier_kwargs", {}), **others}
        return cls(**ours)

    def without_verifier(self) -> Settings:
        return dataclasses.replace(self, verifier=None, verifier_kwargs={}, verifier_timeout=None)

    def __post_init__(self) -> None:
        self.fields, self.verifier_kwargs = dict(self.fields), dict(self.verifier_kwargs)
        if self.verifier_kwargs and self.verifier is None:
            unknown = next(iter(self.verifier_kwargs))
            raise ConfigError(f"`{unknown}` is no setting of libreward, and there is no verifier to take it")
        if not 0 <= self.sample_rate <= 1:
            raise ConfigError(f"sample_rate must be from 0 to 1, not {self.sample_rate}")
        if self.verifier_timeout is not None and not self.verifier_timeout > 0:
            raise ConfigError(f"verifier_timeout must be above 0, not {self.verifier_timeout}")
        for field in dataclasses.fields(self):
            if self.url and field.name not in _CLIENT_SETTINGS and getattr(self, field.name) != field.default:
                raise ConfigError(
                    f"with a url, `{field.name}` is the server's to set: give it to `reward serve`"
                )
        # Absolute, because a pickle may be loaded in another working directory.
        for name in ("gold", "config", "samples"):
            if isinstance(path := getattr(self, name), str | os.PathLike):
                setattr(self, name, path_or_name(path) if name == "config" else os.path.abspath(path))
