"""What must hold on a GPU. With LIBREWARD_TEST_DEVICE=cpu, all that needs none is rehearsed."""

import contextlib
import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import support
import torch
from support.encoder_probe import Encoder

import libreward
from gpu import BUNDLE, MODELS

DEVICE = os.environ.get("LIBREWARD_TEST_DEVICE", "cuda")
ON_GPU = DEVICE != "cpu"
MODEL = str(support.model_folder())
needs_gpu = pytest.mark.skipif(not ON_GPU, reason="a rehearsal on the CPU")
pytestmark = pytest.mark.filterwarnings("ignore:libreward. the thresholds")


def new_scorer(**settings):
    return libreward.Scorer({"model": MODEL, "memory_cache_mb": 0} | settings, DEVICE)


@pytest.fixture(scope="module")
def rollouts():
    rows = support.read_jsonl(BUNDLE / "rollouts.jsonl")
    return rows if ON_GPU else [{"trace": row["trace"][:300], "solutions": ["Add them."]} for row in rows[:4]]


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return str(support.model_folder(MODELS[request.param]))


@pytest.fixture(scope="module")
def steps(model, rollouts):
    text = support.TextProbe(support.model_folder(model) / "vocab.txt")
    limit = support.sentence_transformer(model).max_seq_length
    real = [step for row in rollouts for step in text.steps(row["trace"].encode(), max_tokens=limit)[:20]]
    long = " ".join(step.text.decode().replace(".", "") for step in real * 4)
    odd = ["\u200b", "a <pad> b", "seven " * 400, long, *("x " * count for count in (13, 14, 15, 30, 31))]
    return real + text.steps("\n".join(odd).encode(), max_tokens=limit)


@pytest.fixture(scope="module")
def on_cpu(model, steps):
    return Encoder(model, "cpu", "float32", os.cpu_count()).encode([step.tokens for step in steps])


def run_example(tmp_path, device, **environment):
    (tmp_path / "config.yaml").write_text(f"model: {MODEL}")
    command = [support.BUILD / "example_score", tmp_path / "config.yaml", device]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_c_example_takes_the_gpu_by_itself(tmp_path):
    done = run_example(tmp_path, "auto")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("device cuda:0, precision float16" if ON_GPU else "device cpu")


def test_a_hidden_gpu_means_the_cpu_or_an_error(tmp_path):
    assert run_example(tmp_path, "auto", CUDA_VISIBLE_DEVICES="").stdout.startswith("device cpu")
    assert "is not available" in run_example(tmp_path, "cuda", CUDA_VISIBLE_DEVICES="").stderr


def test_float32_equals_the_cpu_and_sentence_transformers(model, steps, on_cpu):
    vectors = Encoder(model, DEVICE, "float32").encode([step.tokens for step in steps])
    expected = support.sentence_transformer(model).encode([step.text.decode() for step in steps])
    print(f"\nfloat32: largest error {abs(vectors - on_cpu).max():.1e} against the CPU")
    np.testing.assert_allclose(vectors, on_cpu, rtol=0, atol=1e-5)
    np.testing.assert_allclose(vectors, expected, rtol=0, atol=1e-5)


def test_float16_stays_near_float32(model, steps, on_cpu):
    vectors = Encoder(model, DEVICE, "float16").encode([step.tokens for step in steps])
    cosines = (vectors.astype(float) * on_cpu).sum(axis=1)
    print(f"\nfloat16: cosine to float32 {cosines.mean():.6f} on average, {cosines.min():.6f} at worst")
    assert cosines.min() > 0.9999


@pytest.mark.parametrize("precision", ["float16", "float32"])
def test_same_bits_in_tiles_of_any_height(model, steps, precision):
    encoder = Encoder(model, DEVICE, precision)
    tokens = [step.tokens for step in steps]
    together = encoder.encode(tokens)
    for count in range(1, len(tokens), 9):
        np.testing.assert_array_equal(encoder.encode(tokens[:count]), together[:count])


@pytest.mark.parametrize("precision", ["float16", "float32"])
def test_same_bits_alone_in_a_batch_and_from_many_threads(model, rollouts, precision):
    scorer = new_scorer(model=model, precision=precision)
    batch = scorer.score(rollouts)
    assert [scorer.score([rollout])[0] for rollout in rollouts] == batch
    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(lambda rollout: scorer.score([rollout])[0], rollouts)) == batch
    assert new_scorer(model=model, precision=precision).score(rollouts[::-1]) == batch[::-1]
    assert len({result["reward"] for result in batch}) > 1


def test_groups_have_the_same_bits_in_any_order_and_score_as_on_the_cpu(model, rollouts):
    groups = [
        [
            {"trace": row["trace"][:4000], "group": first, "outcome": index % 2}
            for index, row in enumerate(rollouts[first : first + 4])
        ]
        for first in range(0, len(rollouts), 4)
    ]
    members = [member for group in groups for member in group]
    scorer = new_scorer(model=model, precision="float16")
    batch = scorer.score(members, steps=True)
    assert scorer.score(members[::-1], steps=True) == batch[::-1]
    with ThreadPoolExecutor(len(groups)) as pool:
        apart = pool.map(lambda group: scorer.score(group, steps=True), groups)
        assert [result for results in apart for result in results] == batch
    exact = libreward.Scorer({"model": model, "precision": "float32"}, "cpu").score(members)
    for key in "reward", "advantage":
        assert [result[key] for result in batch] == pytest.approx([result[key] for result in exact], abs=0.02)


def test_the_disk_cache_keeps_the_devices_bits(model, rollouts, tmp_path):
    config = {"model": model, "memory_cache_mb": 0, "precision": "float32"}
    libreward.Scorer(config, "cpu", tmp_path).score(rollouts[:1])
    expected = libreward.Scorer(config, DEVICE).score(rollouts[:1])
    for _ in range(2):
        assert libreward.Scorer(config, DEVICE, tmp_path).score(rollouts[:1]) == expected


@needs_gpu
@pytest.mark.parametrize("precision", ["float16", "float32"])
def test_the_hosts_settings_neither_change_nor_matter(rollouts, precision):
    def host_state():
        return (
            torch.backends.cuda.matmul.allow_tf32,
            torch.cuda.current_device(),
            torch.cuda.current_stream(),
            torch.cuda.get_rng_state().tolist(),
            torch.is_grad_enabled(),
        )

    expected = new_scorer(precision=precision).score(rollouts[:2])
    with contextlib.ExitStack() as host:
        host.callback(setattr, torch.backends.cuda.matmul, "allow_tf32", False)
        torch.backends.cuda.matmul.allow_tf32 = True
        host.enter_context(torch.autocast("cuda", torch.bfloat16))
        host.enter_context(torch.cuda.stream(torch.cuda.Stream()))
        before = host_state()
        assert new_scorer(precision=precision).score(rollouts[:2]) == expected
        assert host_state() == before


def release_memory():
    gc.collect()
    torch.cuda.empty_cache()


@needs_gpu
@pytest.mark.parametrize("cap", [2048, 450])
def test_memory_stays_under_its_cap(rollouts, cap):
    release_memory()
    before = torch.cuda.memory_reserved()
    torch.cuda.reset_peak_memory_stats()
    new_scorer(gpu_memory_mb=cap).score(rollouts)
    used = (torch.cuda.max_memory_reserved() - before) >> 20
    print(f"\nGPU memory: {used} MB under a cap of {cap}")
    assert 200 < used <= cap


@contextlib.contextmanager
def only_free(megabytes):
    release_memory()
    ballast = torch.empty(torch.cuda.mem_get_info()[0] - (megabytes << 20), dtype=torch.uint8, device="cuda")
    yield
    del ballast
    release_memory()


@needs_gpu
def test_a_nearly_full_gpu_means_smaller_tiles_or_a_clean_error(rollouts):
    scorer = new_scorer()
    expected = scorer.score(rollouts)
    with only_free(1024):
        assert new_scorer().score(rollouts * 16) == expected * 16
    with only_free(420):
        rewards = [result["reward"] for result in new_scorer().score(rollouts)]
        assert rewards == pytest.approx([result["reward"] for result in expected], abs=0.01)
        print(f"\nSmaller tiles keep the bits: {rewards == [result['reward'] for result in expected]}")
    with only_free(64):
        with pytest.raises(libreward.OutOfMemoryError):
            new_scorer()
        assert scorer.score(rollouts) == expected


AFTER_FORK = """
import os, sys, libreward
settings = ({"model": sys.argv[1]}, sys.argv[2])
scorer = libreward.Scorer(*settings)
scorer.score([{"trace": "Add them."}])
if os.fork() == 0:
    for attempt in (lambda: scorer, lambda: libreward.Scorer(*settings)):
        try:
            print("scored", len(attempt().score([{"trace": "Subtract them."}])))
        except libreward.ForkedError:
            print("refused")
    sys.exit()
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_a_forked_child_scores_or_fails_clearly_without_importing_torch():
    output = subprocess.check_output([sys.executable, "-c", AFTER_FORK, MODEL, DEVICE], text=True, timeout=60)
    assert output.splitlines() == ["refused", "refused" if ON_GPU else "scored 1"]
