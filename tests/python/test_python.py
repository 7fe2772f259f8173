"""libreward.Scorer, in the conditions of a trainer's process."""

import json
import math
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import libreward

GOLD = {"problem": "What is half of ten, plus one?", "solutions": ["Half of ten is five. One more is six."]}
ROLLOUT = {"trace": "Halving ten gives five. Adding one gives six.", **GOLD}


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer()


def run_python(script, **environment):
    """Runs `script` in a new process, where ROLLOUT is defined, and gives the JSON that it prints."""
    source = f"import json, os, sys\nROLLOUT = {ROLLOUT!r}\n{textwrap.dedent(script)}"
    run = subprocess.run(
        [sys.executable, "-c", source],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def shape(value):
    """The keys and types of a result, with "finite" for a finite float."""
    if isinstance(value, dict):
        return [(key, shape(item)) for key, item in value.items()]
    return "finite" if isinstance(value, float) and math.isfinite(value) else type(value)


def test_result_has_the_documented_keys(scorer):
    [result] = scorer.score([{"id": "x", **ROLLOUT}], steps=True)
    assert set(result) == set(libreward.Result.__annotations__) - {"details", "advantage"}
    assert (result["id"], result["steps"]) == ("x", 2)
    steps = result["step_rewards"]
    assert [ROLLOUT["trace"][step["start"] : step["end"]] for step in steps] == [
        "Halving ten gives five.",
        "Adding one gives six.",
    ]
    assert sum(step["reward"] for step in steps) == pytest.approx(result["reward"])
    assert scorer.score([]) == []


def test_degenerate_rollouts_give_the_same_keys_and_finite_plain_numbers(scorer):
    traces = [None, "", " \n\t", "<think></think>", "Six.", "So \\boxed{", "Six.</thi"]
    golds = [GOLD, {}, {"solutions": None, "problem": None}, {"solutions": []}, {"solutions": ["", None]}]
    normal, *others = scorer.score(
        [ROLLOUT] + [{"trace": trace, **gold} for trace in traces for gold in golds]
    )
    assert dict(shape(normal))["reward"] == "finite"
    assert "<class 'float'>" not in str(shape(normal))
    assert [shape(result) for result in others] == [shape(normal)] * len(traces) * len(golds)


@pytest.mark.parametrize("first", ["ok\ud800bad", "\ud83d\ude00 x", "a\0b", "\ufffd x", "é😀 x", "x\u2028"])
def test_spans_index_the_callers_string(scorer, first):
    trace = first + "\nThe end."
    [result] = scorer.score([{"trace": trace, **GOLD}], steps=True)
    last = result["step_rewards"][-1]
    assert math.isfinite(result["reward"])
    assert trace[last["start"] : last["end"]] == "The end."


def test_rows_of_a_data_frame(scorer):
    row = ROLLOUT | {"id": np.int64(3), "solutions": np.array(GOLD["solutions"]), "outcome": np.float32(1)}
    row |= {"answer": math.nan, "tokenizer": object()}
    assert scorer.score(iter([row])) == scorer.score([ROLLOUT | {"id": 3, "outcome": True}])


@pytest.mark.parametrize(
    ("rollouts", "message"),
    [
        (ROLLOUT, "list of dicts, but found a str"),
        ([[ROLLOUT]], "found a list"),
        ([ROLLOUT, {"completion": "x"}], "rollouts:2: no `trace` field"),
        ([{"trace": b"x"}], "rollouts:1: `trace` must hold text.*bytes"),
    ],
)
def test_mistakes_raise(scorer, rollouts, message):
    with pytest.raises(libreward.InputError, match=message):
        scorer.score(rollouts)


def test_config_errors(tmp_path):
    with pytest.raises(libreward.ConfigError, match="modle"):
        libreward.Scorer({"modle": "x"})
    with pytest.raises(libreward.RewardError, match=r"absent\.yaml"):
        libreward.Scorer(tmp_path / "absent.yaml")
    with pytest.raises(libreward.ModelError, match="no-model"):
        libreward.Scorer({"model": tmp_path / "no-model"})


def test_config_yaml_makes_the_same_scorer_and_its_hash_follows_the_reward(scorer, tmp_path):
    lighter = libreward.Scorer({"threads": 1}, weight=0.125)
    (tmp_path / "saved.yaml").write_text(lighter.config_yaml)
    again = libreward.Scorer(tmp_path / "saved.yaml")
    assert again.config_hash == lighter.config_hash != scorer.config_hash
    [alone], [mixed] = scorer.score([ROLLOUT]), again.score([ROLLOUT | {"outcome": 1}])
    assert mixed["reward"] == pytest.approx(1 + 0.125 * alone["reward"])
    with pytest.raises(libreward.ConfigError, match="process_weight must be"):
        libreward.Scorer(weight=1.5)


def test_without_a_gpu_auto_is_the_cpu_and_cuda_fails_at_start_up():
    script = """
        import libreward, logging
        from libreward.trl import ProcessReward
        said = []
        logging.getLogger("libreward").addFilter(lambda record: said.append(record.getMessage()))
        ProcessReward(gold_free=True)(["Why?"], ["So."])
        try:
            libreward.Scorer(device="cuda")
        except libreward.DeviceError as error:
            print(json.dumps([libreward.Scorer().device, str(error), said]))
    """
    device, message, said = run_python(script, CUDA_VISIBLE_DEVICES="")
    assert (device, said) == ("cpu", ["libreward has no GPU, and scores on the CPU"])
    assert "cuda" in message.lower()


def test_worker_threads_get_the_serial_results(scorer):
    def caught_signals():
        with open("/proc/self/status") as status:
            return [line for line in status if line.startswith(("SigCgt", "SigIgn"))]

    rollouts = [{"trace": f"Try {i}. So six.", **GOLD} for i in range(32)]
    together = threading.Barrier(len(rollouts))

    def score_alone(rollout):
        together.wait()
        return fresh.score([rollout])[0]

    with ThreadPoolExecutor(len(rollouts)) as pool:
        before = pool.submit(caught_signals).result()
        fresh = pool.submit(libreward.Scorer).result()
        assert list(pool.map(score_alone, rollouts)) == scorer.score(rollouts)
    assert caught_signals() == before


def test_ctrl_c_cancels_and_other_threads_run_meanwhile(scorer, monkeypatch):
    library = libreward.binding.capi.library()
    score_json, statuses = library.reward_scorer_score_json, []

    def interrupted_score_json(*arguments):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        statuses.append(score_json(*arguments))
        return statuses[-1]

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(library, "reward_scorer_score_json", interrupted_score_json)
        scorer.score({"trace": f"Step {i} of many."} for i in range(100_000))
    signal.signal(signal.SIGINT, previous)
    cancelled = 8
    assert statuses == [cancelled]
    assert scorer.score([ROLLOUT])[0]["reward"] > 0


def test_pickle_scores_alike_in_a_spawned_child(tmp_path, monkeypatch):
    (tmp_path / "my.yaml").write_text("threads: 1\n")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        scorer = libreward.Scorer("my.yaml", cache="vectors")
    unused = pickle.dumps(scorer)
    expected = scorer.score([ROLLOUT])
    assert pickle.dumps(scorer) == unused
    assert os.listdir(tmp_path / "vectors")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(scorer.score, [ROLLOUT]).result() == expected


def test_forked_child_gets_an_error_and_exits_cleanly():
    script = """
        import libreward, signal
        scorer = libreward.Scorer()
        before = scorer.score([ROLLOUT])
        if os.fork() == 0:
            signal.alarm(5)
            try:
                scorer.score([ROLLOUT])
            except libreward.ForkedError:
                del scorer
                sys.exit(0)
            sys.exit(1)
        print(json.dumps([os.wait()[1], scorer.score([ROLLOUT]) == before]))
    """
    assert run_python(script) == [0, True]


LIBC10_COPIES = "len({line.split()[-1] for line in open('/proc/self/maps') if '/libc10.so' in line})"


def test_scoring_imports_no_framework_and_torch_can_follow():
    script = f"""
        import libreward
        scorer = libreward.Scorer()
        scorer.score([ROLLOUT])
        imported = sorted({{"torch", "transformers", "huggingface_hub"}} & set(sys.modules))
        import torch
        total = (torch.ones(2, 2) @ torch.ones(2, 2)).sum().item()
        [after] = scorer.score([{{"trace": "After."}}])
        print(json.dumps([imported, {LIBC10_COPIES}, total, after["steps"]]))
    """
    assert run_python(script) == [[], 1, 8, 1]


def test_torch_first_keeps_its_settings_and_they_do_not_reach_the_reward(scorer):
    script = f"""
        import torch, libreward
        def settings():
            return [torch.get_num_threads(), torch.get_num_interop_threads(), torch.is_grad_enabled(),
                    torch.is_autocast_enabled("cpu"), torch.get_float32_matmul_precision(),
                    torch.backends.mkldnn.enabled, torch.backends.quantized.engine, torch.get_default_dtype(),
                    torch.get_rng_state().tolist()]
        torch.set_num_threads(3)
        torch.set_float32_matmul_precision("medium")
        torch.set_default_dtype(torch.float64)
        with torch.autocast("cpu"):
            before = settings()
            results = libreward.Scorer().score([ROLLOUT])
            print(json.dumps([results, settings() == before, {LIBC10_COPIES}]))
    """
    assert run_python(script) == [scorer.score([ROLLOUT]), True, 1]


def test_another_torch_gives_the_command_that_mends_it(tmp_path):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").touch()
    (tmp_path / "torch/version.py").write_text("__version__ = '1.2.3+cpu'")
    script = """
        import libreward
        try:
            libreward.Scorer()
        except libreward.InstallError as error:
            print(json.dumps(str(error)))
    """
    message = run_python(script, PYTHONPATH=str(tmp_path))
    assert "torch 1.2.3+cpu is installed" in message
    assert "make -C" in message
    assert "pip install torch==" in message
