"""Puts a model in the Hugging Face cache, where the library looks for it.

python -m libreward.download NAME [FURTHER_FILE ...]
"""

from __future__ import annotations

import os
import sys

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from libreward.errors import ModelError

MODEL_FILES = ("config.json", "sentence_bert_config.json", "vocab.txt", "model.safetensors")


def fetch_model(name: str, *further_files: str) -> bool:
    """Downloads the model unless `name` is a path or is wholly cached. Returns whether it did."""
    if os.path.exists(name):
        return False
    files = MODEL_FILES + further_files
    try:
        if all(isinstance(try_to_load_from_cache(name, file), str) for file in files):
            return False
        for file in files:
            hf_hub_download(name, file)
    except HFValidationError:
        return False
    except Exception as error:  # The client lets its HTTP library's errors through, and they share no base.
        raise ModelError(f"cannot download the model {name}: {error}") from error
    return True


if __name__ == "__main__":
    try:
        fetch_model(*sys.argv[1:])
    except ModelError as error:
        sys.exit(f"reward: {error}")
