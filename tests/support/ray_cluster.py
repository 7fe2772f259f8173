"""A Ray cluster that stays on this machine."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from huggingface_hub.constants import HF_HUB_CACHE


@contextlib.contextmanager
def local_cluster(home: Path, cpus: int, gpus: int = 0, **environment: str) -> Iterator[Any]:
    """Gives the `ray` module. Workers and child processes inherit `environment`, and find what we import."""
    # Even with usage statistics off, Ray asks cloud metadata servers where it runs, unless this says.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    environment |= {"HOME": str(home), "HF_HUB_CACHE": HF_HUB_CACHE, "PYTHONPATH": os.pathsep.join(sys.path)}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        import ray

        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before `support`"
        context = ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=gpus,  # Ray only counts them.
            include_dashboard=False,
            object_store_memory=200 << 20,
            _node_ip_address="127.0.0.1",
        )
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            patch.setenv("RAY_ADDRESS", context.address_info["gcs_address"])
            yield ray
        finally:
            ray.shutdown()
