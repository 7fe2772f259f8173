"""The GPU check: `make gpu-bundle` where there is a network, then `make gpu-check` where there is a GPU."""

from pathlib import Path

from support import MODEL, ROOT, SMALL_MODEL

BUNDLE = ROOT / ".gpu-bundle"
# By their folder in the bundle.
MODELS = {"model": MODEL, "small_model": SMALL_MODEL}


def copy_weights(source: Path, target: Path, dtype: str) -> None:
    from safetensors.numpy import load_file, save_file

    weights = load_file(source / "model.safetensors")
    weights |= {name: values.astype(dtype) for name, values in weights.items() if values.dtype.kind == "f"}
    save_file(weights, target / "model.safetensors", metadata={"format": "pt"})
