"""A reward has one name, which changes whenever the reward may."""

import json
import re
import shutil
import subprocess
import warnings

import pytest
from safetensors.numpy import load_file, save_file
from stress.tiny_model import LETTERS, write_tiny_config
from support import BUILD, ROOT

import libreward

ROLLOUT = {"trace": "Half of 34 is 17.", "solutions": ["Halve 34 to get 17."]}


@pytest.fixture
def config(tmp_path):
    (tmp_path / "model").mkdir()
    return write_tiny_config(tmp_path / "model", precision="float32")


def hash_of(config, **changes):
    return libreward.Scorer(json.loads(config.read_text()) | changes, "cpu").config_hash


def change_a_weight(folder):
    tensors = load_file(folder / "model.safetensors")
    tensors["encoder.layer.0.output.dense.bias"][7] = 0.01
    save_file(tensors, folder / "model.safetensors")


CHANGES = {
    "weights": change_a_weight,
    "vocabulary": lambda folder: (folder / "vocab.txt").write_text(LETTERS.replace("\na\nb\n", "\nb\na\n")),
    "limit": lambda folder: (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 8}'),
    "norm": lambda folder: (folder / "config.json").write_text('{"model_type":"mpnet","layer_norm_eps":1}'),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_hash_follows_each_of_the_models_files(config, change):
    before = hash_of(config)
    CHANGES[change](config.parent)
    assert hash_of(config) != before


def test_the_hash_follows_the_settings_and_the_precision_in_use(config):
    automatic = libreward.Scorer(json.loads(config.read_text()) | {"precision": "auto"}, "cpu")
    assert automatic.config_hash == hash_of(config, precision=automatic.precision)
    changes = [{}, {"precision": "int8"}, {"process_weight": 0.125}, {"long_steps": "truncate"}]
    assert len({hash_of(config, **change) for change in changes}) == len(changes)


def test_the_hash_ignores_where_the_model_lies_and_the_resources(config, tmp_path):
    moved = shutil.copytree(config.parent, tmp_path / "moved")
    assert hash_of(config, model=str(moved), threads=1, memory_cache_mb=1) == hash_of(config)


def test_the_hash_of_the_code_is_in_the_library_and_follows_the_formulas_sources(tmp_path):
    def code_hash(root):
        folders = "text math encoder topology alignment graph reward scoring".split()  # noqa: SIM905
        sources = (path for folder in folders for path in (root / folder).rglob("[a-z]*"))
        files = sorted(
            str(path.relative_to(root)) for path in sources if path.suffix in (".cpp", ".h", ".cu")
        )
        settings = [f"-DROOT={root}", f"-DFILES={';'.join(files)}", f"-DOUTPUT={tmp_path}/hash.cpp"]
        subprocess.check_call(["cmake", *settings, "-P", root / "scoring/code_hash.cmake"])
        return re.search(b"[0-9a-f]{64}", (tmp_path / "hash.cpp").read_bytes())[0]

    copy = shutil.copytree(ROOT / "libreward", tmp_path / "copy", ignore=shutil.ignore_patterns("python"))
    library = (BUILD / "libreward.so").read_bytes()
    assert code_hash(copy) in library
    with next(copy.glob("reward/terms/*.cpp")).open("a") as term:
        term.write("\n")
    assert code_hash(copy) not in library


def score(*options):
    command = [BUILD / "reward", "score", "-", "--device", "cpu", *options]
    return subprocess.run(command, input=json.dumps(ROLLOUT), text=True, capture_output=True, check=True)


def test_another_encoder_on_the_default_calibration_says_so(config):
    assert (quiet := score("--config", config)).stderr == ""
    assert "uncalibrated" not in json.loads(quiet.stdout)["flags"]
    config.write_text(f"model: {config.parent}")
    assert "fitted for another encoder" in (loud := score("--config", config)).stderr
    assert json.loads(loud.stdout)["flags"]["uncalibrated"]
    with pytest.warns(RuntimeWarning, match="run `reward calibrate`"):
        assert libreward.Scorer(config, "cpu").score([ROLLOUT])[0]["flags"]["uncalibrated"]


@pytest.mark.parametrize("name", ["default", "fast", "paper"])
def test_a_built_in_config_is_its_file_by_name_and_as_a_base(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        scorer = libreward.Scorer(name, "cpu")
    assert scorer.config_hash == libreward.Scorer(ROOT / f"configs/{name}.yaml", "cpu").config_hash
    (tmp_path / "mine.yaml").write_text(f"threads: 1\nbase: {name}")
    for config in name, "mine.yaml":
        assert [json.loads(score("--config", config).stdout)] == scorer.score([ROLLOUT])


def test_an_unknown_base_is_named():
    with pytest.raises(libreward.ConfigError, match="base must be one of default, fast, paper"):
        libreward.Scorer({"base": "fastest"})


@pytest.mark.parametrize("change", [None, "vocabulary", "limit"])
def test_a_resumed_run_keeps_results_only_of_the_same_reward(config, tmp_path, change):
    output = tmp_path / "out.jsonl"
    command = [BUILD / "reward", "score", "-", "--config", config, "-o", output]
    stopped = subprocess.run(command, input=json.dumps(ROLLOUT) + "\noops\n", text=True, capture_output=True)
    assert stopped.returncode == 1
    if change:
        CHANGES[change](config.parent)
    assert ("kept 1 results" in score("--config", config, "-o", output).stderr) == (change is None)
    assert output.read_text() == score("--config", config).stdout
