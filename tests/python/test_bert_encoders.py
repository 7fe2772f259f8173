"""BERT sentence encoders of other shapes and settings, against sentence-transformers."""

import json
import shutil

import numpy as np
import pytest
from sentence_transformers import SentenceTransformer
from support import SMALL_MODEL, TextProbe, model_folder
from support.encoder_probe import Encoder
from support.generated_model import write_model

import libreward

TEXTS = ["Six.", "Add the two sides of each circle and count the prime roots, " * 3 + "then stop."]


def edit(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def assert_equals_sentence_transformers(folder):
    tokens = [step.tokens for step in TextProbe(folder / "vocab.txt").steps("\n".join(TEXTS).encode())]
    expected = SentenceTransformer(str(folder), device="cpu").encode(TEXTS)
    np.testing.assert_allclose(Encoder(folder).encode(tokens), expected, rtol=0, atol=1e-5)
    assert (Encoder(folder, precision="int8").encode(tokens) * expected).sum(axis=1).min() > 0.999


def one_layer(folder, width, heads, hidden):
    shape = {"hidden_size": width, "num_attention_heads": heads, "intermediate_size": hidden}
    return write_model(folder, model_folder(SMALL_MODEL), num_hidden_layers=1, **shape)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return one_layer(tmp_path_factory.mktemp("bert") / "model", width=128, heads=2, hidden=640)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


def test_heads_of_64_channels(folder):
    assert_equals_sentence_transformers(folder)


def test_pooling_by_the_first_token(folder):
    edit(folder / "1_Pooling/config.json", pooling_mode_cls_token=True, pooling_mode_mean_tokens=False)
    assert_equals_sentence_transformers(folder)


def test_a_model_saved_by_todays_sentence_transformers_scores_the_same(folder, tmp_path):
    model = SentenceTransformer(str(folder), device="cpu")
    model.max_seq_length = 16
    model.save(str(saved := tmp_path / "saved"), create_model_card=False)
    edit(folder / "sentence_bert_config.json", max_seq_length=16)
    rollouts = [{"trace": "six " * 28, "solutions": TEXTS}]
    results = [libreward.Scorer({"model": str(path)}, "cpu").score(rollouts) for path in (folder, saved)]
    assert not (saved / "vocab.txt").exists()
    assert results[0] == results[1]
    assert results[0][0]["steps"] == 2


@pytest.mark.parametrize(
    ("file", "settings", "cause"),
    [
        ("config.json", {"model_type": "roberta"}, "model_type is 'roberta'"),
        ("config.json", {"hidden_act": "relu"}, "hidden_act must be"),
        ("config.json", {"position_embedding_type": "relative_key"}, "position_embedding_type must be"),
        ("config.json", {"num_attention_heads": 8}, "8 attention heads"),
        ("tokenizer_config.json", {"do_lower_case": False}, "do_lower_case must be true"),
        ("tokenizer_config.json", {"strip_accents": False}, "strip_accents must be true"),
        ("1_Pooling/config.json", {"pooling_mode_max_tokens": True}, "only pooling by the mean"),
        ("sentence_bert_config.json", {"max_seq_length": 513}, "max_seq_length 513"),
    ],
)
def test_a_model_that_would_give_other_vectors_is_refused(folder, file, settings, cause):
    edit(folder / file, **settings)
    with pytest.raises(libreward.ModelError, match=cause):
        libreward.Scorer({"model": str(folder)}, "cpu")


def test_a_further_module_or_an_unknown_pooling_is_refused(folder):
    modules = folder / "modules.json"
    dense = {"path": "3_Dense", "type": "sentence_transformers.models.Dense"}
    modules.write_text(json.dumps([*json.loads(modules.read_text()), dense]))
    with pytest.raises(libreward.ModelError, match="Dense is not supported"):
        libreward.Scorer({"model": str(folder)}, "cpu")
    modules.unlink()
    with pytest.raises(libreward.ModelError, match=r"modules\.json: No such file"):
        libreward.Scorer({"model": str(folder)}, "cpu")
