"""How many threads a scorer starts."""

import os

import pytest
from stress.tiny_model import write_tiny_config

import libreward


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_omp_num_threads_lowers_the_default_but_not_a_configs_own_number(tmp_path, monkeypatch):
    def threads_started(limit, **settings):
        monkeypatch.setenv("OMP_NUM_THREADS", limit)
        before = set(os.listdir("/proc/self/task"))
        scorer = libreward.Scorer(write_tiny_config(tmp_path, **settings), "cpu")
        assert scorer.device == "cpu"
        return len(set(os.listdir("/proc/self/task")) - before)

    threads_started("1")  # Loading LibTorch may start some of its own.
    assert threads_started("1") == threads_started("1,4") == 1
    assert threads_started("1", threads=3) == 3
    assert threads_started("") == threads_started("9999") > 1
