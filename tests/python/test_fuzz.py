"""The properties in tests/fuzz, on seeded random edits and, for longer, under libFuzzer."""

import subprocess

import pytest
from fuzz.seeds import SEEDS, write_seeds
from stress.builds import sanitized_program
from stress.tiny_model import write_tiny_config
from support import BUILD


@pytest.fixture(autouse=True)
def config_for_groups(tmp_path_factory, monkeypatch):
    config = write_tiny_config(tmp_path_factory.mktemp("tiny"), threads=1, memory_cache_mb=16)
    monkeypatch.setenv("FUZZ_CONFIG", str(config))


@pytest.mark.parametrize("target", SEEDS)
def test_properties_hold_on_random_edits(target, tmp_path):
    caps = ["prlimit", f"--data={2**30}", "--cpu=60"]
    subprocess.run([*caps, BUILD / f"fuzz_{target}", "3000", write_seeds(target, tmp_path)], check=True)


@pytest.mark.long
@pytest.mark.parametrize("target", SEEDS)
def test_libfuzzer_finds_nothing_in_five_minutes(target, tmp_path):
    """An input that breaks a property is left in build/fuzz."""
    program = sanitized_program("fuzz", f"fuzz_{target}")
    # Left to itself, libFuzzer lengthens inputs so slowly that some targets never pass 200 bytes.
    options = ["-max_total_time=300", "-max_len=2048", "-len_control=0", "-timeout=60"]
    subprocess.run([program, write_seeds(target, tmp_path), *options], cwd=program.parent, check=True)
