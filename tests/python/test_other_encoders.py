"""Sentence encoders that users traced themselves."""

import shutil

import numpy as np
import pytest
import support
import torch
from support import ROOT, SMALL_MODEL, model_folder, read_jsonl
from support.encoder_probe import Encoder

import libreward

pytestmark = pytest.mark.filterwarnings("ignore")  # Tracing warns of each shape that it meets.

ROLLOUTS = read_jsonl(ROOT / "examples/rollouts.jsonl")
TEXT = ROLLOUTS[0]["trace"] + "\n" + "one more word " * 100


class Sentences(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids, attention_mask):
        return self.model({"input_ids": input_ids, "attention_mask": attention_mask})["sentence_embedding"]


class Tokens(Sentences):
    def forward(self, attention_mask, input_ids):
        return (self.model[0].auto_model(input_ids=input_ids, attention_mask=attention_mask)[0],)


class FirstToken(Sentences):
    def forward(self, input_ids, attention_mask):
        return self.model[0].auto_model(input_ids=input_ids, attention_mask=attention_mask)[0][:, 0]


def trace(module, folder, *beside):
    ones = torch.ones((2, 5), dtype=torch.long)
    # From torch 2.16 on it has no public name.
    torch.jit._trace.trace(module.eval(), (ones, ones.clone()), check_trace=False).save(folder / "encoder.pt")
    for path in beside:
        shutil.copy(path, folder)
    return str(folder / "encoder.pt")


@pytest.fixture(scope="module")
def minilm():
    return support.sentence_transformer(SMALL_MODEL), model_folder(SMALL_MODEL)


@pytest.fixture(scope="module", params=[Sentences, Tokens])
def traced_minilm(request, minilm, tmp_path_factory):
    model, folder = minilm
    beside = folder / "vocab.txt", folder / "sentence_bert_config.json"
    return trace(request.param(model), tmp_path_factory.mktemp("minilm"), *beside)


def test_minilm_equals_sentence_transformers(minilm, traced_minilm):
    model, folder = minilm
    steps = support.TextProbe(folder / "vocab.txt").steps(TEXT.encode(), max_tokens=256)
    vectors = Encoder(traced_minilm, precision="auto").encode([step.tokens for step in steps])
    expected = model.encode([step.text.decode() for step in steps])
    np.testing.assert_allclose(vectors, expected, rtol=0, atol=1e-5)


def test_minilm_scores_with_the_same_bits_and_leaves_torch_alone(traced_minilm):
    threads = torch.get_num_threads()
    scorer = libreward.Scorer({"model": traced_minilm, "threads": 2}, "cpu")
    results = scorer.score(ROLLOUTS)
    assert scorer.precision == "float32"
    assert max(results, key=lambda result: result["reward"])["id"] == "good"
    assert libreward.Scorer({"model": traced_minilm, "threads": 1}, "cpu").score(ROLLOUTS[1:]) == results[1:]
    assert torch.get_num_threads() == threads


def test_a_calibration_for_another_encoder_is_refused(traced_minilm, tmp_path):
    calibration = (ROOT / "tests/formats/calibration-v1.yaml").read_text()
    (tmp_path / "config.yaml").write_text(calibration.replace(support.MODEL, traced_minilm))
    with pytest.raises(libreward.ConfigError, match="calibration was made for encoder"):
        libreward.Scorer(tmp_path / "config.yaml", "cpu")


def test_what_a_traced_encoder_lacks_is_named(traced_minilm, minilm, tmp_path):
    with pytest.raises(libreward.ConfigError, match="runs as it was saved"):
        libreward.Scorer({"model": traced_minilm, "precision": "int8"}, "cpu")
    alone = shutil.copy(traced_minilm, tmp_path)
    with pytest.raises(libreward.ModelError, match=r"needs its vocab\.txt"):
        libreward.Scorer({"model": alone}, "cpu")
    shutil.copy(minilm[1] / "vocab.txt", tmp_path)
    (tmp_path / "sentence_bert_config.json").write_text('{"max_seq_length": 600}')
    with pytest.raises(libreward.ModelError, match="fails on a step of up to 600 tokens"):
        libreward.Scorer({"model": alone}, "cpu")


def test_a_traced_mpnet_takes_the_fast_path_and_the_default_calibration(tmp_path):
    traced = trace(Sentences(support.sentence_transformer()), tmp_path)
    calibration = (ROOT / "configs/default.yaml").read_text()
    (tmp_path / "config.yaml").write_text(calibration.replace(support.MODEL, traced))
    expected = libreward.Scorer(device="cpu").score(ROLLOUTS[:1])
    assert libreward.Scorer(tmp_path / "config.yaml", "cpu").score(ROLLOUTS[:1]) == expected


@pytest.mark.long
def test_an_mpnet_that_pools_otherwise_runs_as_traced(tmp_path):
    module = FirstToken(support.sentence_transformer())
    traced = trace(module, tmp_path, model_folder() / "vocab.txt")
    tokens = torch.tensor([[0, 2023, 2003, 2]])
    expected = torch.nn.functional.normalize(module(tokens, torch.ones_like(tokens))).detach()
    vectors = Encoder(traced, precision="auto").encode(tokens.tolist())
    np.testing.assert_allclose(vectors, expected, rtol=0, atol=1e-5)
