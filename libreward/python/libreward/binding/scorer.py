"""The scorer of the C ABI, for Python."""

from __future__ import annotations

import ctypes
import os
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from libreward.binding import capi, json_lines
from libreward.binding.config_source import path_or_name
from libreward.binding.interrupt import cancel_on_signal
from libreward.binding.results import Result
from libreward.errors import InputError


class Scorer:
    """Scores rollouts. Threads may share one. A pickle holds only the arguments, and loads the model anew.

    Args:
        config: "default", "fast", "paper", the path of a YAML file, or the same settings as a dict.
            Those left out keep their default.
        device: "auto", "cpu", "cuda" or "cuda:N".
        cache: A folder that keeps step vectors between runs.
        weight: Takes the place of the config's `process_weight`.
    """

    def __init__(
        self,
        config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        device: str = "auto",
        cache: str | os.PathLike[str] | None = None,
        weight: float | None = None,
    ) -> None:
        # Absolute paths, because a pickle may be loaded in another working directory.
        config = path_or_name(config) if isinstance(config, str | os.PathLike) else dict(config or {})
        cache = None if cache is None else os.path.abspath(cache)
        self._arguments = (config, device, cache, weight)
        self._config = _read_config(config) if weight is None else _with_weight(_read_config(config), weight)
        self._handle = _create_scorer(self._config, _device_under_ray(str(device)), cache)
        for line in os.fsdecode(capi.library().reward_scorer_warnings(self._handle)).splitlines():
            warnings.warn(f"libreward: {line}", RuntimeWarning, stacklevel=2)

    @property
    def config_yaml(self) -> str:
        """All the settings that affect rewards, as a config file."""
        return str(capi.library().reward_config_yaml(self._config), "utf-8", "replace")

    @property
    def config_hash(self) -> str:
        """Names the reward: it changes with those settings, the model, the precision and our code."""
        return str(capi.library().reward_scorer_config_hash(self._handle), "ascii")

    @property
    def device(self) -> str:
        """The device in use: "cpu" or "cuda:N"."""
        return str(capi.library().reward_scorer_device(self._handle), "ascii")

    @property
    def precision(self) -> str:
        """The precision that the encoder runs in."""
        return str(capi.library().reward_scorer_precision(self._handle), "ascii")

    def score(
        self, rollouts: Iterable[Mapping[str, Any]], *, steps: bool = False, details: bool = False
    ) -> list[Result]:
        """One result for each rollout, in order. Other threads run meanwhile, and Ctrl-C cancels.

        Args:
            rollouts: Dicts with `trace`, and optionally `id`, `problem`, `solutions`, `answer` and `outcome`.
            steps: Whether to add `step_rewards`.
            details: Whether to add all of the paper's features, the diagrams and the aligned pairs.
        """
        library = capi.library()
        lines = capi.text(json_lines.encode_lines(rollouts))
        results = capi.Handle(library.reward_json_destroy)
        with cancel_on_signal() as should_cancel:
            options = capi.CallOptions(ctypes.sizeof(capi.CallOptions), should_cancel, None, steps, details)
            capi.check(library.reward_scorer_score_json(self._handle, lines, options, ctypes.byref(results)))
        return json_lines.decode_lines(ctypes.string_at(results))

    def calibrate(
        self,
        rollouts: Iterable[Mapping[str, Any]],
        *,
        target: Literal["correct", "alignment"] = "correct",
        across_models: bool = False,
        find_clusters: bool = False,
    ) -> str:
        """The text of a config file, fitted as by `reward calibrate`. The rollouts carry their own gold."""
        if target not in ("correct", "alignment"):
            raise InputError(f"target must be correct or alignment, not {target!r}")
        library = capi.library()
        lines = capi.text(json_lines.encode_lines(rollouts))
        size = ctypes.sizeof(capi.CalibrationOptions)
        how = capi.CalibrationOptions(size, target == "alignment", across_models, find_clusters)
        yaml = capi.Handle(library.reward_json_destroy)
        with cancel_on_signal() as should_cancel:
            options = capi.CallOptions(ctypes.sizeof(capi.CallOptions), should_cancel)
            capi.check(library.reward_scorer_calibrate(self._handle, lines, how, options, ctypes.byref(yaml)))
        return ctypes.string_at(yaml).decode()

    def __reduce__(self) -> tuple[type[Scorer], tuple[object, ...]]:
        return type(self), self._arguments

    def __repr__(self) -> str:
        return f"<libreward.Scorer on {self.device} in {self.precision}>"


def _device_under_ray(device: str) -> str:
    """Ray lets a worker that asked for no GPU see them all, though they are other workers'."""
    ray = sys.modules.get("ray")
    if device != "auto" or ray is None or not ray.is_initialized():
        return device
    is_worker = ray.get_runtime_context().worker.mode == ray.WORKER_MODE
    return "cpu" if is_worker and not ray.get_gpu_ids() else device


def _read_config(source: str | Mapping[str, Any]) -> capi.Handle:
    library = capi.library()
    config = capi.Handle(library.reward_config_destroy)
    if isinstance(source, str):
        capi.check(library.reward_config_load(os.fsencode(source), ctypes.byref(config)))
    else:  # JSON is YAML.
        capi.check(library.reward_config_parse(capi.text(json_lines.encode(source)), ctypes.byref(config)))
    return config


def _with_weight(config: capi.Handle, weight: float) -> capi.Handle:
    library = capi.library()
    copy = capi.Handle(library.reward_config_destroy)
    capi.check(library.reward_config_with_weight(config, float(weight), ctypes.byref(copy)))
    return copy


def _create_scorer(config: capi.Handle, device: str, cache: str | None) -> capi.Handle:
    capi.load_torch()
    library = capi.library()
    cache_folder = None if cache is None else os.fsencode(cache)
    options = capi.ScorerOptions(ctypes.sizeof(capi.ScorerOptions), device.encode(), cache_folder)
    scorer = capi.Handle(library.reward_scorer_destroy)
    _fetch_model_of(config)
    capi.check(library.reward_scorer_create(config, options, ctypes.byref(scorer)))
    return scorer


def fetch_missing_model(config: str | None) -> None:
    """Downloads the model of that config file, or the default one, unless it is here already."""
    _fetch_model_of(_read_config({} if config is None else config))


def _fetch_model_of(config: capi.Handle) -> None:
    library = capi.library()
    if library.reward_config_find_model(config) != 0:
        from libreward.download import fetch_model  # The hub's client is slow to import.

        fetch_model(os.fsdecode(library.reward_config_model(config)))
