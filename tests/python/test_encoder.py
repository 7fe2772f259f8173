"""The real encoders against sentence-transformers. The texts here are model-written."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest
import support
import torch
from support import MODEL, ROOT, SMALL_MODEL, model_folder, needs_data, read_jsonl, sentence_transformer
from support.encoder_probe import Encoder

import libreward

ODD_STEPS = [
    "\u200b",
    "a <pad> b",
    "<s> </s> <mask> <unk> [UNK] [CLS] [SEP] [PAD] [MASK]",
    "Déjà vu: ∑ √2 ≤ π 🙂 三角形",
    "x" * 101,
    "seven " * 40,
]
WORDS = ["add", "the", "two", "sides", "of", "each", "circle", "and", "count", "7", "prime", "roots"]


def words(count):
    return " ".join(random.Random(count).choices(WORDS, k=count))


@pytest.fixture(scope="module", params=[MODEL, SMALL_MODEL], ids=["mpnet", "minilm"])
def model(request):
    return request.param


@pytest.fixture(scope="module")
def text(model):
    return support.TextProbe(model_folder(model) / "vocab.txt")


@pytest.fixture(scope="module")
def limit(model):
    return sentence_transformer(model).max_seq_length


@pytest.fixture(scope="module")
def steps(text, limit):
    traces = [row["trace"] for row in read_jsonl(ROOT / "examples/rollouts.jsonl")[:3]]
    # Around the sizes of the kernels' blocks, and long enough for every bucket of the relative bias.
    sized = [words(count) for count in (9, 10, 13, 14, 15, 46, 47, 62, 63, limit - 2)]
    return text.steps("\n".join([*traces, *ODD_STEPS, *sized]).encode(), max_tokens=limit)


@pytest.fixture(scope="module")
def exact(model, steps):
    return sentence_transformer(model).encode([step.text.decode() for step in steps], batch_size=4)


@pytest.fixture(scope="module", params=["float32", "int8", "float16"])
def encoded(request, model, steps):
    encoder = Encoder(model, precision=request.param)
    return request.param, encoder, encoder.encode([step.tokens for step in steps])


def test_each_precision_is_near_sentence_transformers(encoded, exact):
    precision, _, vectors = encoded
    if precision == "float32":
        np.testing.assert_allclose(vectors, exact, rtol=0, atol=1e-5)
    cosines = (vectors.astype(float) * exact).sum(axis=1)
    assert cosines.mean() > (0.999 if precision == "int8" else 0.9999)
    assert cosines.min() > (0.995 if precision == "int8" else 0.9995)


def test_a_vector_has_the_same_bits_in_any_company(encoded, steps):
    _, encoder, vectors = encoded
    for index in range(0, len(steps) - 1, 4):
        np.testing.assert_array_equal(encoder.encode([steps[index].tokens])[0], vectors[index])
    np.testing.assert_array_equal(encoder.encode([steps[0].tokens] * 7), [vectors[0]] * 7)


@pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() != "AVX512", reason="oneDNN's kernels run only with AVX-512"
)
def test_the_hosts_onednn_switch_changes_no_bit(encoded, steps):
    """With it off our own kernels run, as on processors that oneDNN's do not serve."""
    _, encoder, vectors = encoded
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        np.testing.assert_array_equal(encoder.encode([step.tokens for step in steps[:4]]), vectors[:4])


def test_the_paper_config_truncates_as_sentence_transformers_does(model, text, limit):
    texts = [words(count - 2) for count in (limit - 1, limit, limit + 1, 600)]
    steps = text.steps("\n".join(texts).encode(), max_tokens=limit)
    assert [len(step.tokens) for step in steps] == [limit - 1, limit, limit, limit]
    expected = sentence_transformer(model).tokenizer(texts, truncation=True, max_length=limit)["input_ids"]
    assert [step.tokens for step in steps] == expected


@pytest.mark.long
@needs_data
def test_real_steps_equal_sentence_transformers(model, text, limit):
    traces = random.Random(0).sample(support.rollouts("aime25_long"), 20)
    steps = [step for row in traces for step in text.steps(row["trace"].encode(), max_tokens=limit)[::10]]
    expected = sentence_transformer(model).encode([step.text.decode() for step in steps])
    vectors = Encoder(model).encode([step.tokens for step in steps])
    np.testing.assert_allclose(vectors, expected, rtol=0, atol=1e-5)


def test_a_missing_model_or_device_is_named(tmp_path):
    with pytest.raises(libreward.ModelError, match=r"config\.json: No such file"):
        libreward.Scorer({"model": str(tmp_path)})
    program = f"from libreward import Scorer; config = {{'model': '{SMALL_MODEL}'}}\n"
    program += "print(Scorer(config).device, flush=True); Scorer(config, 'cuda')"
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run([sys.executable, "-c", program], env=hidden, capture_output=True, text=True)
    assert done.stdout == "cpu\n"
    assert "DeviceError: device 'cuda' is not available" in done.stderr
