"""A model that was cut off or overwritten is an error that names the file."""

import random

import pytest
from stress.tiny_model import write_tiny_model

import libreward


def assert_refused(path, contents):
    path.write_bytes(contents)
    with pytest.raises(libreward.ModelError, match=path.name):
        libreward.Scorer({"model": str(path.parent)}, "cpu")


@pytest.fixture
def model(tmp_path):
    return write_tiny_model(tmp_path)


def test_weights_cut_anywhere(model):
    path = model / "model.safetensors"
    whole = path.read_bytes()
    for size in [0, 7, 8, 100, len(whole) - 1, *random.Random(0).sample(range(len(whole)), 20)]:
        assert_refused(path, whole[:size])


def test_a_page_of_weights_overwritten(model):
    path = model / "model.safetensors"
    whole = path.read_bytes()
    generator = random.Random(0)
    for start in [0, 8, *generator.sample(range(len(whole) - 4096), 20)]:
        assert_refused(path, whole[:start] + generator.randbytes(4096) + whole[start + 4096 :])


def test_a_header_nested_without_end(model):
    header = b'{"a": ' + b"[" * 10**6 + b"]" * 10**6 + b"}"
    assert_refused(model / "model.safetensors", len(header).to_bytes(8, "little") + header)


@pytest.mark.parametrize("name", ["config.json", "sentence_bert_config.json", "vocab.txt"])
def test_other_files_cut_off(model, name):
    assert_refused(model / name, (model / name).read_bytes()[:20])
