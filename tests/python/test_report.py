"""`reward study` and `reward report`, from rollouts to pages."""

import base64
import json
import os
import random
import re
import resource
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from libreward.commands import report
from support import BUILD, ROOT, Record, read_jsonl

import libreward

EXAMPLES = read_jsonl(ROOT / "examples" / "rollouts.jsonl")
MARKUP = '</span><script>alert("$x_{")</script>{{ 7 * 7 }}&amp;<!--'


class Page(HTMLParser):
    """What a browser would make of a report."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict]] = []
        self.text = ""
        self.steps: dict[str, str] = {}
        self._open_step = None
        self.feed(html)
        self.words = " ".join(self.text.split())
        self.figures = [attributes["src"] for tag, attributes in self.tags if tag == "img"]

    def handle_starttag(self, tag: str, attributes: list) -> None:
        self.tags.append((tag, dict(attributes)))
        self._open_step = dict(attributes).get("id")

    def handle_endtag(self, tag: str) -> None:
        self._open_step = None

    def handle_data(self, data: str) -> None:
        self.text += data
        if self._open_step:
            self.steps[self._open_step] = data


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch) -> None:
    monkeypatch.chdir(tmp_path)


def lines(records: list[Record]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def run_report(records: list[Record], *arguments: str) -> int:
    Path("input.jsonl").write_text(lines(records))
    return report.main(["input.jsonl", "-o", "page.html", *arguments])


def page_of(records: list[Record], *arguments: str) -> Page:
    assert run_report(records, *arguments) == 0
    page = Page(Path("page.html").read_text(encoding="utf-8"))
    assert "script" not in dict(page.tags)
    assert all(attributes.get("href", "#").startswith("#") for _, attributes in page.tags)
    for source in page.figures:
        figure = ElementTree.fromstring(base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")))
        assert figure.tag.endswith("svg")
    return page


def run_study(records: list[Record]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [BUILD / "reward", "study", "-"], input=lines(records), capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def scorer() -> libreward.Scorer:
    return libreward.Scorer()


@pytest.fixture(scope="module")
def rollouts() -> list[Record]:
    """Two models on 50 problems, all dealt from the examples' sentences, so that there is little to embed."""
    sentences = sorted({line for example in EXAMPLES for line in example["trace"].splitlines()})
    deal = random.Random(0)
    gold = ["\n".join(deal.sample(sentences, 4)) for _ in range(50)]
    return [
        {
            "model": model,
            "solutions": [space + text],
            "trace": "\n".join(deal.choices(sentences, k=deal.randint(8, 40))),
        }
        for text in gold
        for model, space in (("plain", ""), (MARKUP[:35], " "))
    ]


@pytest.fixture(scope="module")
def study(rollouts: list[Record]) -> Record:
    left_out = [
        {"trace": "No gold."},
        {"trace": "", "solutions": ["Add."]},
        {"trace": "Add.", "solutions": ["$"]},
    ]
    done = run_study([*rollouts[:5], *left_out, *rollouts[5:]])
    assert "1 without `solutions` and 2 with an empty trace or solution" in done.stderr
    return json.loads(done.stdout)


def test_a_study_regresses_what_scoring_reports(study: Record, rollouts: list[Record], scorer) -> None:
    assert (study["pooled"]["rollouts"], study["pooled"]["problems"], study["folds"]) == (100, 50, 10)
    results = scorer.score(rollouts[::2], details=True)
    scores = np.array([result["alignment"]["score"] for result in results])
    (model,) = (model for model in study["models"] if model["name"] == "plain")
    for group in ("graph", "topology"):
        design = np.array([[1, *result["details"][group].values()] for result in results])
        residuals = scores - design @ np.linalg.lstsq(design, scores)[0]
        assert model["fits"][group]["r2"] == pytest.approx(1 - residuals.var() / scores.var())


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([{"trace": "No gold."}], "nothing to study"),
        (
            [{"trace": "A.", "solutions": ["A."], "model": i} for i in range(101)],
            ":101: `model` has more than 100",
        ),
    ],
)
def test_a_study_names_a_mistake(records: list[Record], cause: str) -> None:
    done = run_study(records)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


def test_a_study_page_shows_its_numbers_and_figures(study: Record) -> None:
    page = page_of([json.loads(json.dumps(study, sort_keys=True))])
    assert "C12 h1_betti_width " in page.words
    assert len(page.figures) == 6  # Three heat maps, the silhouettes and two profiles.
    assert MARKUP[:35] in page.text
    assert f"{study['pooled']['fits']['topology']['r2']:.3f}" in page.text
    for members in study["clusters"]:
        assert ", ".join(members) in page.text
    for fits in study["score_regressions"].values():
        for coefficient in fits["with_length"]["coefficients"].values():
            error = coefficient["by_problem"]
            stars = "*" * sum(error["p_value"] < level for level in (0.1, 0.05, 0.01))
            shown = {f"{error['standard_error']:,.{places}f}{stars}" for places in (4, 6)}
            assert shown & set(page.words.split())


def test_a_study_of_one_step_still_has_a_page() -> None:
    page = page_of([json.loads(run_study([{"trace": "One.", "solutions": ["Two."]}]).stdout)])
    assert "\N{EN DASH}" in page.text
    assert not re.search(r"\b(nan|None)\b", page.text)


def test_a_rollout_is_scored_and_its_text_stays_text(scorer) -> None:
    rollout = EXAMPLES[0] | {"id": MARKUP, "trace": f"<think>😀 {MARKUP}.\n{EXAMPLES[0]['trace']}</think>"}
    Path("gold.jsonl").write_text(lines([rollout]))
    page = page_of(
        [EXAMPLES[1], {"id": MARKUP, "trace": rollout["trace"]}], "--row", "2", "--gold", "gold.jsonl"
    )
    (result,) = scorer.score([rollout], steps=True)
    assert rollout["trace"] in page.text
    assert list(page.steps.values()) == [
        rollout["trace"][step["start"] : step["end"]] for step in result["step_rewards"]
    ]
    for name, value in result["terms"].items():
        assert f"{name} {abs(value):.3f}" in page.words.replace("\N{MINUS SIGN}", "")
    assert len(page.figures) == 3


def siblings() -> list[Record]:
    problem = f"What is 6 * 7, plus one? {MARKUP}"
    traces = ["First 6 * 7 = 42.\nThen 42 + 1 = 43.", "First 6 * 7 = 48.\nThen 48 + 1 = 49.", "So 43."]
    return [
        {"id": f"try-{i}", "run": 7, "problem": problem, "trace": trace, "outcome": "43" in trace}
        for i, trace in enumerate(traces)
    ]


def test_a_group_shows_its_problem_outcomes_and_advantages(scorer) -> None:
    other = {"run": 8, "problem": "Two?", "trace": "Not shown."}
    first, *rest = siblings()
    page = page_of([first, other, *rest], "--field", "group=run", "--group", "7")
    assert first["problem"] in page.text
    assert "Not shown" not in page.text
    for number, result in enumerate(scorer.score(one | {"group": 7} for one in siblings()), 1):
        outcome = "wrong" if number == 2 else "right"
        numbers = " ".join(f"{result[key]:.3f}" for key in ("process_reward", "reward", "advantage"))
        assert f"{number} {result['id']} {outcome} {numbers}" in page.words.replace("\N{MINUS SIGN}", "-")


def test_a_row_is_scored_with_its_siblings_and_shows_its_claims_and_checks(scorer) -> None:
    group = [one | {"group": "g"} for one in siblings()]
    wrong = scorer.score(group, steps=True, details=True)[1]
    words = page_of(group, "--row", "2").words
    assert f"reward {wrong['reward']:.3f}" in words
    assert "The whole group" in words
    assert "Failed checks 6 * 7 = 48" in words
    assert "Claims missed " + " ".join(wrong["details"]["missed_claims"]) in words
    assert any("42" in text for text in wrong["details"]["missed_claims"])


def test_a_result_of_the_first_release_still_opens() -> None:
    [result] = read_jsonl(ROOT / "tests/formats/result-0.1.0.jsonl")
    assert result["details"]["trace"] in page_of([result]).text


def test_a_page_is_drawn_again_under_a_built_in_config() -> None:
    Path("page.html").write_text("earlier")
    assert page_of(EXAMPLES[:1], "--config=fast").figures


def test_a_full_disk_leaves_the_earlier_page() -> None:
    def limit_file_size() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    Path("page.html").write_text("earlier")
    command = [sys.executable, "-m", "libreward", "report", ROOT / "tests/formats/result-0.1.0.jsonl"]
    run = subprocess.run([*command, "-o", "page.html"], capture_output=True, preexec_fn=limit_file_size)
    assert b"page.html: cannot write" in run.stderr
    assert (os.listdir(), Path("page.html").read_text()) == (["page.html"], "earlier")


def test_steps_are_coloured_by_their_reward(scorer) -> None:
    (result,) = scorer.score([{"trace": "One. Two. Three. Four."}], steps=True, details=True)
    for step, reward in zip(result["step_rewards"], (0.01, -0.04, 0, 0.9), strict=True):
        step["reward"] = reward
    spans = [
        (attributes["class"], attributes["style"])
        for _, attributes in page_of([result]).tags
        if "id" in attributes
    ]
    assert spans == [
        ("gain", "--share: 0.50"),
        ("loss", "--share: 1.00"),
        ("gain", "--share: 0.00"),
        ("gain", "--share: 1.00"),
    ]


def test_a_pair_says_why_one_won(scorer) -> None:
    loser, winner = scorer.score(
        [{"id": "x", "trace": ""}, EXAMPLES[0] | {"id": "y"}], steps=True, details=True
    )
    loser |= {"reward": 0.04, "terms": {"p": 0.5, "q": 0.1, "r": 0.8, "s": 1}}
    winner |= {"reward": 0.12, "terms": {"p": 1, "q": 0.3, "r": 0.4, "s": 1}}
    assert (
        "B y beats A x, 0.120 against 0.040. "
        "It is ahead on q (0.300 against 0.100), p (1.000 against 0.500). "
        "It is behind on r (0.400 against 0.800)."
    ) in page_of([loser, winner]).words


@pytest.mark.parametrize(
    ("records", "arguments", "cause"),
    [
        (EXAMPLES, [], "choose one with --row N"),
        (EXAMPLES[:2], ["--row", "9"], "has no row 9; it has 2"),
        ([], [], "has no row 1"),
        ([{"trace": "", "group": 1}], ["--group", "2"], "has no group '2'; it has '1'"),
        ([{"text": "One."}], [], "no `trace` field"),
        ([{"texts": ["One.", "Two."]}], ["--field", "traces=texts"], "a list of responses"),
        ([{"trace": 7}], [], "could not score input.jsonl:1"),
        ([{"alignment": {}, "terms": {}}], [], "needs reward score --details --steps"),
        ([{"format": "libreward-study", "version": 2}], [], "version 2, and this release reads 1"),
        ([{"format": "libreward-study", "version": 1}], [], "a field is missing"),
        (EXAMPLES[:1], ["-o", "input.jsonl"], "would overwrite the input"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(records, arguments, cause, capfd) -> None:
    assert run_report(records, *arguments) == 1
    assert cause in capfd.readouterr().err
    assert not Path("page.html").exists()
    assert Path("input.jsonl").read_text() == lines(records)
