"""Puts a model in the Hugging Face cache, where the library looks for it.

python -m libreward.download NAME[@REVISION] [FURTHER_FILE ...]
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HFValidationError

from libreward.errors import ModelError

# The library says so if it needs one of these and the model has none.
OPTIONAL_FILES = ("tokenizer_config.json", "modules.json", "1_Pooling/config.json")
# The weights come last, so that a download that was cut short never loads.
MODEL_FILES = ("config.json", "sentence_bert_config.json", "vocab.txt", *OPTIONAL_FILES, "model.safetensors")


def name_and_revision(model: str) -> tuple[str, str]:
    name, _, revision = model.partition("@")
    pinned = json.loads(Path(__file__).with_name("pinned_revisions.json").read_text())
    return name, revision or pinned.get(name, "main")


def fetch_model(model: str, *further_files: str) -> bool:
    """Downloads what the cache lacks of the model, unless that is a path. Returns whether it added a file."""
    if os.path.exists(model):
        return False
    name, revision = name_and_revision(model)
    added = False
    try:
        for file in MODEL_FILES + further_files:
            if isinstance(try_to_load_from_cache(name, file, revision=revision), str):
                continue
            with (
                contextlib.suppress(EntryNotFoundError)
                if file in OPTIONAL_FILES
                else contextlib.nullcontext()
            ):
                hf_hub_download(name, file, revision=revision)
                added = True
    except HFValidationError:
        return False
    except Exception as error:  # The client lets its HTTP library's errors through, and they share no base.
        raise ModelError(f"cannot download the model {model}: {error}") from error
    return added


if __name__ == "__main__":
    try:
        fetch_model(*sys.argv[1:])
    except ModelError as error:
        sys.exit(f"reward: {error}")
