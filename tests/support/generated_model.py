"""Encoders with seeded random weights, for where the real ones are absent or have another shape."""

import shutil
from pathlib import Path


def write_model(folder: Path, like: Path, **shape: int) -> Path:
    """Takes the tokenizer and settings from the model folder `like`; `shape` overrides its config.json."""
    import torch
    from transformers import AutoConfig, AutoModel

    shutil.copytree(like, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    model = AutoModel.from_config(AutoConfig.from_pretrained(like, **shape))
    generator = torch.Generator().manual_seed(0)
    for name, values in model.state_dict().items():
        # The usual zeros and ones, and the flat attention that they give, would hide a misplaced weight.
        if name.endswith("LayerNorm.weight"):
            values.normal_(1, 0.1, generator=generator)
        elif "relative_attention_bias" in name:
            values.normal_(0, 1, generator=generator)
        elif values.is_floating_point():
            attends = any(part in name for part in (".q.", ".k.", ".query.", ".key."))
            values.normal_(0, 0.04 if attends else 0.01, generator=generator)
    model.save_pretrained(folder)
    return folder
