"""How the tests and the benchmark reach the build, the model and the real data."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import json
import os
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LIBREWARD_BUILD", ROOT / "build"))
DATA = Path(os.environ.get("LIBREWARD_DATA", ROOT.parent / "shared" / "data"))
MODEL = os.environ.get("LIBREWARD_TEST_MODEL", "sentence-transformers/all-mpnet-base-v2")
SMALL_MODEL = os.environ.get("LIBREWARD_TEST_SMALL_MODEL", "sentence-transformers/all-MiniLM-L6-v2")

# TRL and Ray would report each test run to their makers. Despite its name, the last of these is what stops
# Ray from replacing 127.0.0.1 with an outward address, and Ray reads it on import.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1", RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"
)

Record = dict[str, Any]

# The benchmark shares this module and runs on machines without pytest.
with contextlib.suppress(ImportError):
    import pytest

    needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"no real data in {DATA}; set LIBREWARD_DATA")


@functools.cache
def probe(stage: str) -> ctypes.CDLL:
    """The plain C functions of tests/probe/<stage>.cpp."""
    return ctypes.CDLL(str(BUILD / f"libprobe_{stage}.so"))


def model_folder(model: str = MODEL) -> Path:
    """The model's files, found without the network."""
    if Path(model).is_dir():
        return Path(model)
    from huggingface_hub import hf_hub_download
    from libreward.download import name_and_revision

    name, revision = name_and_revision(model)
    return Path(hf_hub_download(name, "config.json", revision=revision, local_files_only=True)).parent


@functools.cache
def sentence_transformer(model: str = MODEL) -> SentenceTransformer:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(model_folder(model)), device="cpu")


def read_jsonl(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write_jsonl(path: Path, records: list[Record]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def wait_until(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.02)


def join_gold(rollouts_file: Path, *gold_files: Path) -> list[Record]:
    """Each rollout with the problem, answer and solutions of its id."""
    gold = {row["id"]: row for path in gold_files for row in read_jsonl(path)}
    return [gold.get(row.get("id"), {}) | row for row in read_jsonl(rollouts_file)]


def rollouts(name: str) -> list[Record]:
    """A real data set, such as "aime25_long", joined with its gold."""
    return join_gold(DATA / "rollouts" / f"{name}.jsonl", *sorted(DATA.glob("gold/*.jsonl")))


class Step(NamedTuple):
    start: int
    end: int
    text: bytes
    tokens: list[int]


class _StepView(ctypes.Structure):
    _fields_ = (
        ("start", ctypes.c_size_t),
        ("end", ctypes.c_size_t),
        ("text", ctypes.c_void_p),
        ("text_bytes", ctypes.c_size_t),
        ("tokens", ctypes.POINTER(ctypes.c_int32)),
        ("token_count", ctypes.c_size_t),
    )


class TextProbe:
    """The library's segmenter and tokenizer, for one vocabulary."""

    def __init__(self, vocabulary: Path) -> None:
        self._library = probe("text")
        self._library.text_open.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(self._library.text_open(*self._sized(vocabulary.read_bytes())))
        weakref.finalize(self, self._library.text_close, self._handle)

    @staticmethod
    def _sized(text: bytes) -> tuple[bytes, ctypes.c_size_t]:
        return text, ctypes.c_size_t(len(text))

    def tokenize(self, text: bytes) -> list[int]:
        """Without segmenting, and without the opening and closing token."""
        ids = (ctypes.c_int32 * len(text))()
        return ids[: self._library.text_tokenize(self._handle, *self._sized(text), ids)]

    def count_steps(self, text: bytes, split: bool = False, max_tokens: int = 384) -> int:
        """Does all the work of `steps` but leaves the result in C++."""
        return self._library.text_read_steps(
            self._handle, *self._sized(text), split, ctypes.c_size_t(max_tokens)
        )

    def steps(self, text: bytes, split: bool = False, max_tokens: int = 384) -> list[Step]:
        views = (_StepView * self.count_steps(text, split, max_tokens))()
        self._library.text_view_steps(self._handle, views)
        return [
            Step(
                view.start,
                view.end,
                ctypes.string_at(view.text, view.text_bytes),
                view.tokens[: view.token_count],
            )
            for view in views
        ]
