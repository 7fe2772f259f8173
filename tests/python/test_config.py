"""Config files: stored formats, files as people save them, and mistakes."""

import pytest
from support import ROOT, read_jsonl

import libreward

ROLLOUTS = read_jsonl(ROOT / "examples/rollouts.jsonl")[:1]
CALIBRATION = (ROOT / "tests/formats/calibration-v1.yaml").read_text()


@pytest.fixture
def load(tmp_path):
    def from_bytes(data):
        (tmp_path / "mine.yaml").write_bytes(data)
        return libreward.Scorer(tmp_path / "mine.yaml", "cpu")

    return from_bytes


def test_a_version_1_calibration_keeps_its_reward(load):
    (result,) = load(CALIBRATION.replace("precision: auto", "precision: float32").encode()).score(ROLLOUTS)
    assert result["reward"] == pytest.approx(0.5698, abs=1e-4)


def test_line_ends_and_byte_order_marks_change_nothing(load):
    changed = CALIBRATION.replace("progress: 0.", "progress: 2.")
    expected = load(changed.encode()).score(ROLLOUTS)
    assert expected != load(b"").score(ROLLOUTS)
    for encoding in "utf-8-sig", "utf-16":
        assert load(changed.replace("\n", "\r\n").encode(encoding)).score(ROLLOUTS) == expected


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
        ("future: 1\nversion: 2", "2: version is 2, and this libreward reads up to version 1"),
        ("- threads", "1: the config must be a mapping"),
        ("alignment: {gap: 1", r"\d+: end of map flow not found \(not valid YAML"),
    ],
    ids=range(11),
)
def test_a_mistake_names_the_file_line_and_cause(load, text, message):
    with pytest.raises(libreward.ConfigError, match=rf"mine\.yaml:{message}"):
        load(text.encode())
