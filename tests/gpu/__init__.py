"""The GPU check: `make gpu-bundle` where there is a network, then `make gpu-check` where there is a GPU."""

from support import MODEL, ROOT, SMALL_MODEL

BUNDLE = ROOT / ".gpu-bundle"
# By their folder in the bundle.
MODELS = {"model": MODEL, "small_model": SMALL_MODEL}
