"""Config files: stored formats, files as people save them, and mistakes."""

import pytest
import yaml
from support import ROOT, SMALL_MODEL, read_jsonl

import libreward

pytestmark = pytest.mark.filterwarnings("ignore:.*config is of version 1")

ROLLOUTS = read_jsonl(ROOT / "examples/rollouts.jsonl")[:1]
CALIBRATION = (ROOT / "tests/formats/calibration-v1.yaml").read_text()


@pytest.fixture
def load(tmp_path):
    def from_bytes(data):
        (tmp_path / "mine.yaml").write_bytes(data)
        return libreward.Scorer(tmp_path / "mine.yaml", "cpu")

    return from_bytes


@pytest.mark.parametrize("name", ["calibration-v1", "default-v1", "paper-v1"])
def test_a_version_1_config_opens_whole(name):
    stored = yaml.safe_load((ROOT / f"tests/formats/{name}.yaml").read_text())
    opened = yaml.safe_load(libreward.Scorer(ROOT / f"tests/formats/{name}.yaml", "cpu").config_yaml)
    # These weighed a formula that is gone, and the others are no part of a reward.
    for key in "version", "mean_alignment", "threads", "memory_cache_mb", "gpu_memory_mb":
        stored.pop(key, None)
    for cluster in stored["clusters"]:
        cluster.pop("gold_free_weight", None)
    for key, value in stored.items():
        assert opened[key] == (opened[key] | value if isinstance(value, dict) else value)


def test_exponents_of_version_1_come_with_a_warning():
    with pytest.warns(RuntimeWarning, match="run `reward calibrate` again"):
        libreward.Scorer(ROOT / "tests/formats/calibration-v1.yaml", "cpu")


def test_every_term_can_be_switched_off():
    rollouts = [ROLLOUTS[0] | {"trace": "So 2 + 2 = 5. " + " ".join(ROLLOUTS[0]["trace"].split("\n")[::-1])}]
    for base in "fast", "paper":
        config = {"base": base, "model": SMALL_MODEL, "calibrated_for": {"encoder": "any"}}
        [usual] = libreward.Scorer(config, "cpu").score(rollouts)
        neutral = 0 if base == "paper" else 1
        for name in usual["terms"]:
            [result] = libreward.Scorer(config | {"exponents": {name: 0}}, "cpu").score(rollouts)
            assert result["terms"] == usual["terms"] | {name: neutral}
            assert (result["reward"] != usual["reward"]) == (usual["terms"][name] != neutral)


def test_a_parameter_changes_its_own_term_alone():
    [usual] = libreward.Scorer("fast", "cpu").score(ROLLOUTS)
    [changed] = libreward.Scorer({"base": "fast", "parameters": {"values": {"typical": 0.6}}}).score(ROLLOUTS)
    assert [name for name, value in usual["terms"].items() if value != changed["terms"][name]] == ["values"]


def test_extra_terms_are_weighed_like_ours():
    scorer = libreward.Scorer({"base": "fast", "exponents": {"prm": 2}}, "cpu")
    given = [{"prm": 0.5, "style": 0.9}, {"prm": None}, {"prm": 0}]
    half, silent, zero = scorer.score(ROLLOUTS[0] | {"extra_terms": terms} for terms in given)
    assert (half["terms"]["prm"], half["terms"]["style"], silent["terms"]["prm"]) == (0.25, 0.9, 1)
    assert silent["reward"] > half["reward"] > zero["reward"] > 0
    for terms, message in ({}, "`prm` is missing"), ({"prm": -1}, "sigmoid"), ({"flow": 1}, "built-in"):
        with pytest.raises(libreward.InputError, match=message):
            scorer.score([ROLLOUTS[0] | {"extra_terms": terms}])


def test_line_ends_and_byte_order_marks_change_nothing(load):
    changed = CALIBRATION.replace("progress: 0.", "progress: 2.")
    expected = load(changed.encode()).score(ROLLOUTS)
    assert expected != load(b"").score(ROLLOUTS)
    for encoding in "utf-8-sig", "utf-16":
        assert load(changed.replace("\n", "\r\n").encode(encoding)).score(ROLLOUTS) == expected
    assert load(changed.replace("\n", "\r").encode()).score(ROLLOUTS) == expected


def test_a_calibration_cut_after_any_line_is_refused(load):
    lines = CALIBRATION.splitlines(keepends=True)
    for count in range(1, len(lines)):
        with pytest.raises(libreward.ConfigError, match=r"mine\.yaml: the calibration is cut off"):
            load("".join(lines[:count]).encode())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threads: 2\nthread: 3", r"2: thread is an unknown key; known here: .*threads"),
        ("alignment:\n  gaps: 1", r"2: alignment\.gaps is an unknown key"),
        ("threads: 1\nthreads: 2", "2: threads is given twice"),
        ("precision: fp8", "1: precision must be one of auto, .*, not 'fp8'"),
        ("process_weight: 1", "1: process_weight must be a number from 0 to 0.999"),
        ("exponents: {values: .nan}", r"1: exponents\.values must be a number"),
        ("clusters:\n  - {name: a, features: [h1_count]}", "2: clusters uses h1_count, which has no mean"),
        ("clusters: [{name: a}]", "1: clusters needs `features`"),
        ("future: 1\nversion: 3", "2: version is 3, and this libreward reads up to version 2"),
        ("exponents: {fcous: 0}", r"1: exponents\.fcous is an unknown key; known here: .*focus"),
        ("parameters: {flow: {lead: 1}}", r"1: parameters\.flow\.lead is an unknown key"),
        ("thresholds: {repeat: {low: 0.99}}", "1: thresholds.repeat needs `low` below `high`"),
        ("- threads", "1: the config must be a mapping"),
        ("alignment: {gap: 1", r"\d+: end of map flow not found \(not valid YAML"),
    ],
    ids=range(14),
)
def test_a_mistake_names_the_file_line_and_cause(load, text, message):
    with pytest.raises(libreward.ConfigError, match=rf"mine\.yaml:{message}"):
        load(text.encode())
