"""A one-layer MPNet with seeded random weights, written in a moment and without importing a framework."""

import json
import string
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

WIDTH = 256
_CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation
LETTERS = "\n".join(["<s>", "<pad>", "</s>", "[UNK]", *_CHARACTERS, *("##" + each for each in _CHARACTERS)])


def write_tiny_model(folder: Path, vocabulary: str = LETTERS) -> Path:
    random = np.random.default_rng(0)
    tensors = {
        "embeddings.word_embeddings.weight": random.normal(size=(vocabulary.count("\n") + 1, WIDTH)),
        "embeddings.position_embeddings.weight": random.normal(0, 0.1, (386, WIDTH)),
        "encoder.relative_attention_bias.weight": random.normal(size=(32, WIDTH // 64)),
    }
    layer = "encoder.layer.0."
    for name in (*(f"attention.attn.{part}" for part in "qkvo"), "intermediate.dense", "output.dense"):
        tensors[f"{layer}{name}.weight"] = random.normal(0, 0.04, (WIDTH, WIDTH))
        tensors[f"{layer}{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", layer + "attention", layer + "output"):
        tensors[f"{name}.LayerNorm.weight"] = np.ones(WIDTH)
        tensors[f"{name}.LayerNorm.bias"] = np.zeros(WIDTH)
    save_file({name: each.astype(np.float32) for name, each in tensors.items()}, folder / "model.safetensors")
    (folder / "vocab.txt").write_text(vocabulary, encoding="utf-8")
    (folder / "config.json").write_text(json.dumps({"model_type": "mpnet"}))
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 384}))
    return folder


def write_tiny_config(folder: Path, vocabulary: str = LETTERS, **settings: object) -> Path:
    """Writes the model, and beside it a config that names it."""
    path = folder / "config.yaml"
    model = {"model": str(write_tiny_model(folder, vocabulary)), "calibrated_for": {"encoder": "any"}}
    path.write_text(json.dumps(model | settings))
    return path
