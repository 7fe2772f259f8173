"""Runs libreward and its peers on the same real rollouts. See `python -m bench --help`."""

import os

# Before any peer is imported: several of them would otherwise report usage to their makers.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    NNCF_CI="1",
    OPENVINO_TELEMETRY_OPTOUT="1",
    ORT_DISABLE_TELEMETRY="1",
)
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
