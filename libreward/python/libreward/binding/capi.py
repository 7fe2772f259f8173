"""<libreward/reward.h> for ctypes, which releases the GIL during each call."""

from __future__ import annotations

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from libreward import errors
from libreward.binding import install

ABI_VERSION = 1

ShouldCancel = ctypes.CFUNCTYPE(c_int, c_void_p)


class Text(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("size", c_size_t))


class ScorerOptions(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("device", c_char_p), ("cache_folder", c_char_p))


class CallOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("should_cancel", ShouldCancel),
        ("user_data", c_void_p),
        ("json_step_rewards", c_int64),
        ("details", c_int64),
    )


class CalibrationOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("to_alignment", c_int64),
        ("across_models", c_int64),
        ("find_clusters", c_int64),
    )


class PreparerOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("gold_name", c_char_p),
        ("gold", Text),
        ("fields", POINTER(c_char_p)),
        ("field_count", c_size_t),
        ("gold_free", c_int64),
    )


class RecordOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("fields", POINTER(c_char_p)),
        ("field_count", c_size_t),
        ("judge", c_int64),
        ("with_rollouts", c_int64),
    )


_ERRORS = {
    1: errors.InputError,
    2: errors.ConfigError,
    3: errors.ModelError,
    4: errors.DeviceError,
    6: errors.OutOfMemoryError,
    7: errors.ForkedError,
}

# Return type, then argument types.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "reward_error_message": (c_char_p,),
    "reward_config_parse": (c_int, Text, POINTER(c_void_p)),
    "reward_config_load": (c_int, c_char_p, POINTER(c_void_p)),
    "reward_config_model": (c_char_p, c_void_p),
    "reward_config_find_model": (c_int, c_void_p),
    "reward_config_yaml": (c_char_p, c_void_p),
    "reward_config_with_weight": (c_int, c_void_p, c_double, POINTER(c_void_p)),
    "reward_config_destroy": (None, c_void_p),
    "reward_scorer_create": (c_int, c_void_p, POINTER(ScorerOptions), POINTER(c_void_p)),
    "reward_scorer_destroy": (None, c_void_p),
    "reward_scorer_device": (c_char_p, c_void_p),
    "reward_scorer_config_hash": (c_char_p, c_void_p),
    "reward_scorer_warnings": (c_char_p, c_void_p),
    "reward_scorer_precision": (c_char_p, c_void_p),
    "reward_scorer_score_json": (c_int, c_void_p, Text, POINTER(CallOptions), POINTER(c_void_p)),
    "reward_scorer_calibrate": (
        c_int,
        c_void_p,
        Text,
        POINTER(CalibrationOptions),
        POINTER(CallOptions),
        POINTER(c_void_p),
    ),
    "reward_judge": (c_int, Text, Text, POINTER(c_int)),
    "reward_json_destroy": (None, c_void_p),
    "reward_preparer_create": (c_int, POINTER(PreparerOptions), POINTER(c_void_p)),
    "reward_preparer_destroy": (None, c_void_p),
    "reward_preparer_read_json": (c_int, c_void_p, Text, POINTER(RecordOptions), POINTER(c_void_p)),
    "reward_records_read_json": (c_int, c_char_p, Text, POINTER(RecordOptions), POINTER(c_void_p)),
    "reward_preparer_check_json": (c_int, c_void_p, Text, POINTER(RecordOptions)),
    "reward_preparer_score_json": (
        c_int,
        c_void_p,
        c_void_p,
        Text,
        POINTER(RecordOptions),
        POINTER(CallOptions),
        POINTER(c_void_p),
    ),
}


def _load(path: Path) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise errors.InstallError(f"cannot load libreward: {error}\n{install.rebuild_advice()}") from error


@functools.cache
def load_torch() -> None:
    """Before the first model. With the LibTorch of `import torch` in the process, ours binds to no other."""
    _load(install.torch_library_folder() / "libtorch.so")
    _load(install.native_folder() / "libreward_torch.so")


@functools.cache
def library() -> ctypes.CDLL:
    loaded = _load(install.native_folder() / f"libreward.so.{ABI_VERSION}")
    for name, (return_type, *argument_types) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = return_type, argument_types
    return loaded


def check(status: int) -> None:
    if status != 0:
        message = library().reward_error_message().decode(errors="replace")
        raise _ERRORS.get(status, errors.RewardError)(message)


def text(data: bytes) -> Text:
    return Text(data, len(data))


class Handle(c_void_p):
    """A pointer from the library, destroyed with its last reference, so never during a call that uses it."""

    def __init__(self, destroy: Any) -> None:
        super().__init__()
        self._destroy = destroy

    def __del__(self) -> None:
        self._destroy(self.value)
