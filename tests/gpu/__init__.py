"""The GPU check: `make gpu-bundle` where there is a network, then `make gpu-check` where there is a GPU."""

from support import ROOT

BUNDLE = ROOT / ".gpu-bundle"
