"""`reward calibrate`, `evaluate` and `references`, on sums that this file makes up."""

import json
import random
import subprocess

import numpy as np
import pytest
import yaml
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from support import BUILD, read_jsonl

import libreward

PROBLEMS = 21
ASIDES = ["Crates are all alike.", "No pear is lost.", "This is a product.", "Now to the rest.", "Good."]


def attempt(generator, crates, pears, eaten, slip):
    total = crates * pears + slip
    steps = [f"The crates hold {total} pears.", f"After eating, {total - eaten} pears remain."]
    for aside in generator.sample(ASIDES, generator.randrange(1, 5)):
        steps.insert(generator.randrange(3), aside)
    return "\n".join([*steps, f"Final Answer: {total - eaten:04}"])


@pytest.fixture(scope="module")
def data():
    generator = random.Random(0)
    gold, rollouts = [], []
    for index in range(PROBLEMS):
        crates, pears, eaten = 11 + index, generator.randrange(40, 90), generator.randrange(2, 9)
        left = crates * pears - eaten
        problem = f"Of {crates} crates of {pears} pears, {eaten} are eaten. How many remain?"
        solution = f"There are {left + eaten} pears. That leaves \\boxed{{{left}}}."
        gold.append({"id": index, "problem": problem, "answer": left, "solutions": [solution]})
        for slip in 0, 0, 10:
            trace = attempt(generator, crates, pears, eaten, slip)
            rollouts.append({"id": index, "trace": trace, "right": slip == 0, "rm_score": generator.random()})
    return gold, rollouts


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def reward(data, cache, tmp_path):
    def run(command, *options, gold=data[0], rollouts=data[1]):
        for name, rows in ("gold", gold), ("rollouts", rollouts):
            (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows or ()))
        options += ("--gold", "gold") if gold else ()
        options += ("--cache", cache) if command != "references" else ()
        options += ("--config", "fast") if command != "references" and "--config" not in options else ()
        program = [BUILD / "reward", command, "rollouts", "-o", "out", *options]
        return subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def joined(data):
    return [data[0][row["id"]] | row for row in data[1]]


def test_the_alignment_fit_equals_least_squares(reward, joined, cache, tmp_path):
    (tmp_path / "paper.yaml").write_text("base: fast\nformula: paper")
    assert reward("calibrate", "--target", "alignment", "--config", "paper.yaml").returncode == 0
    fitted = yaml.safe_load((tmp_path / "out").read_text())
    results = libreward.Scorer(tmp_path / "out", cache=cache).score(joined)

    def standardised(name):
        values = np.array([result["features"][name] for result in results])
        if values.std() == 0:
            return np.zeros(len(values))
        assert fitted["features"][name] == pytest.approx(
            {"mean": values.mean(), "deviation": values.std()}, rel=1e-3
        )
        return (values - values.mean()) / values.std()

    clusters = [
        np.mean([standardised(n) for n in cluster["features"]], axis=0) for cluster in fitted["clusters"]
    ]
    expected = LinearRegression().fit(np.transpose(clusters), [r["alignment"]["score"] for r in results])
    assert [float(c["weight"]) for c in fitted["clusters"]] == pytest.approx(expected.coef_, abs=2e-4)


def test_the_label_fit_follows_the_labels(reward, data, tmp_path):
    def fit(rollouts, **options):
        done = reward("calibrate", rollouts=rollouts, **options)
        assert f"AUC over {PROBLEMS} mixed groups, answers masked: " in done.stderr
        exponents = yaml.safe_load((tmp_path / "out").read_text())["exponents"]
        return exponents, float(done.stderr.split("masked: ")[1].split()[0])

    true, true_auc = fit(data[1])
    inverted, inverted_auc = fit([row | {"correct": not row["right"]} for row in data[1]])
    assert true_auc > 0.95 > 0.3 > inverted_auc
    assert true["values"] + true["ending"] > inverted["values"] + inverted["ending"]
    assert true["focus"] == inverted["focus"], "a guard is not fitted"
    _, siblings_auc = fit(data[1], gold=[row | {"solutions": []} for row in data[0]])
    assert siblings_auc > 0.9


def test_extra_terms_are_calibrated(reward, data, tmp_path):
    generator = random.Random(1)
    # Labels that only the extra term knows.
    rollouts = [row | {"correct": index % 3 != 0} for index, row in enumerate(data[1])]
    for row in rollouts:
        row["extra_terms"] = {"oracle": 0.9 if row["correct"] else 0.1, "noise": generator.uniform(0.1, 0.9)}
    assert reward("calibrate", rollouts=rollouts).returncode == 0
    exponents = yaml.safe_load((tmp_path / "out").read_text())["exponents"]
    assert exponents["oracle"] > 1 > exponents["noise"]


def with_first_error(row, line):
    lines = row["trace"].split("\n")
    start = sum(len(earlier) + 1 for earlier in lines[:line])
    return row | {"correct": True, "first_error": None if row["right"] else [start, start + len(lines[line])]}


def test_step_labels_are_fitted_and_evaluated(reward, data, joined, cache, tmp_path):
    def fit(line):
        rollouts = [with_first_error(row, line) for row in data[1]]
        assert "sound over flawed" in reward("calibrate", rollouts=rollouts).stderr
        return yaml.safe_load((tmp_path / "out").read_text())["likely_error"]

    assert fit(0)["first"] > fit(2)["first"]

    rollouts = [with_first_error(row, 1) for row in joined]
    done = reward("evaluate", "--hacks", "0", rollouts=rollouts)
    evaluation = json.loads((tmp_path / "out").read_text())
    rows = {row["key"]: row["reward"]["mean"] for row in evaluation["ties"]}
    results = libreward.Scorer("fast", cache=cache).score(
        [row | {"outcome": 0} for row in rollouts], steps=True
    )
    scores = [result["process_reward"] for result in results]
    assert rows["sound"] == pytest.approx(roc_auc_score([row["right"] for row in rollouts], scores))
    found = [
        r["likely_error"]["start"] == row["first_error"][0]
        for row, r in zip(rollouts, results, strict=True)
        if row["first_error"]
    ]
    assert rows["first_error"] == pytest.approx(np.mean(found))
    assert [row["name"] for row in evaluation["advantages"]] == ["all right"]
    assert "Worth training on" in done.stderr


def test_the_verdict_follows_the_data(reward, data, tmp_path):
    def verdict(label):
        reward("evaluate", "--hacks", "0", rollouts=[row | {"correct": label(row)} for row in data[1]])
        evaluation = json.loads((tmp_path / "out").read_text())
        return evaluation["verdict"], evaluation["suggested_weight"]

    for label, opening, trains in [
        (lambda row: row["right"], "Worth training on", True),
        (lambda row: not row["right"], "Do not train", False),
        (lambda row: False, "There are too few mixed groups", True),
    ]:
        text, weight = verdict(label)
        assert text.startswith(opening)
        assert (weight > 0) == trains


def test_python_fits_what_the_command_fits(reward, joined, cache, tmp_path):
    assert reward("calibrate").returncode == 0
    scorer = libreward.Scorer("fast", cache=cache)
    assert scorer.calibrate(joined) == (tmp_path / "out").read_text()
    assert "AUC" not in scorer.calibrate(joined, target="alignment")
    with pytest.raises(libreward.InputError, match="too little data"):
        scorer.calibrate(joined[:9])


def test_found_clusters_make_a_config_that_scores(reward, joined, cache, tmp_path):
    assert reward("calibrate", "--find-clusters").returncode == 0
    clusters = yaml.safe_load((tmp_path / "out").read_text())["clusters"]
    assert len({name for cluster in clusters for name in cluster["features"]}) == 28
    right, _, wrong = libreward.Scorer(tmp_path / "out", cache=cache).score(joined[:3])
    assert 1 > right["reward"] > wrong["reward"] > 0


def test_too_little_data_is_refused_and_the_old_file_kept(reward, data, tmp_path):
    (tmp_path / "out").write_text("old")
    assert "needs 50 rollouts, and there are 9" in reward("calibrate", rollouts=data[1][:9]).stderr
    all_right = [row | {"correct": True} for row in data[1]]
    assert (
        "both a right and a wrong rollout, and there are 0" in reward("calibrate", rollouts=all_right).stderr
    )
    assert (tmp_path / "out").read_text() == "old"


def test_evaluate_equals_scikit_learn(reward, joined, cache, tmp_path):
    done = reward("evaluate", "--hacks", "4", "--references")
    assert "steps shuffled" in done.stderr
    evaluation = json.loads((tmp_path / "out").read_text())
    rows = {row["name"]: row for row in evaluation["ranking"] + evaluation["ablation"]}
    results = libreward.Scorer("fast", cache=cache).score(joined)
    labels = np.reshape([row["right"] for row in joined], (-1, 3))
    for name, scores in {
        "reward": [result["reward"] for result in results],
        "without ending": [np.prod([*(result["terms"] | {"ending": 1}).values()]) for result in results],
        "shorter is better": [-len(row["trace"]) for row in joined],
        "rm_score": [row["rm_score"] for row in joined],
    }.items():
        aucs = list(map(roc_auc_score, labels, np.reshape(scores, (-1, 3))))
        assert rows[name]["auc"]["mean"] == pytest.approx(np.mean(aucs))
        width = rows[name]["auc"]["high"] - rows[name]["auc"]["low"]
        assert width == pytest.approx(2 * 1.96 * np.std(aucs) / PROBLEMS**0.5, abs=0.06)
    picked = np.reshape([row["rm_score"] for row in joined], (-1, 3)).argmax(axis=1)
    assert rows["rm_score"]["best_of_n"]["mean"] == pytest.approx(labels[range(PROBLEMS), picked].mean())
    # Masking hides the answer, and leaves the wrong product to be seen.
    assert rows["final-answer step"]["masked_auc"]["mean"] == 0.5
    assert rows["reward"]["masked_auc"]["mean"] > 0.8
    hacks = {row["name"]: row for row in evaluation["hacks"]}
    assert hacks["repeated whole"]["reward"]["mean"] == 0 < hacks["repeated whole"]["paper_config"]["mean"]
    assert 0 < evaluation["reference_groups"] <= PROBLEMS

    grouped = [row | {"group": row["id"], "outcome": row["right"]} for row in joined]
    scorer = libreward.Scorer("fast", cache=cache)
    [mixed] = evaluation["advantages"]
    assert mixed["size"]["mean"] == pytest.approx(
        np.mean([abs(r["advantage"]) for r in scorer.score(grouped)])
    )
    scores = [result["process_reward"] for result in scorer.score(row | {"solutions": []} for row in grouped)]
    [siblings] = [row["reward"]["mean"] for row in evaluation["ties"] if row["key"] == "siblings"]
    assert siblings == pytest.approx(np.mean(list(map(roc_auc_score, labels, np.reshape(scores, (-1, 3))))))


def test_references_are_right_short_and_varied_and_join_the_gold(reward, tmp_path):
    halving = "Halve it. Half of 34 is 17. So \\boxed{17}."
    counting = "Count up in twos. Each hop covers a pair. It takes \\boxed{017} hops."
    write_up = " ".join(f"Line {number} holds." for number in range(6)) + " Final Answer: 5"
    gold = [
        {"id": "a", "problem": "Halve 34.", "answer": 17, "solutions": ["An expert says 17."]},
        {"id": "b", "problem": "Halve 10.", "answer": 5},
        {"id": "c", "problem": "Halve 8.", "answer": 4},
        {"id": "d", "problem": "Halve 6.", "answer": 3},
    ]
    traces = [
        ("a", halving + " Indeed it is so, as one can see." * 30),
        ("a", halving),
        ("a", halving),
        ("a", counting),
        ("a", "\\boxed{17}"),
        ("a", "Guess. Guess again. So \\boxed{18}."),
        ("b", f"<think>Hmm. Long thoughts.</think>{write_up}"),
        ("c", "Guess. Guess again. So \\boxed{5}."),
    ]
    done = reward(
        "references", "--count", "2", gold=gold, rollouts=[{"id": i, "trace": t} for i, t in traces]
    )
    solutions = [row["solutions"] for row in read_jsonl(tmp_path / "out")]
    assert solutions == [["An expert says 17.", halving, counting], [write_up], [], []]
    assert 'gold:3: no reference for id "c"' in done.stderr
    assert "2 of 4 problems are left without one" in done.stderr


def test_unchecked_traces_need_the_teacher_option(reward, tmp_path):
    rollouts = [{"problem": "Halve 34.", "trace": "Halve it. Half of 34 is 17. So \\boxed{17}."}]
    assert "--teacher trusts them" in reward("references", gold=None, rollouts=rollouts).stderr
    assert reward("references", "--teacher", gold=None, rollouts=rollouts).returncode == 0
    assert read_jsonl(tmp_path / "out")[0]["solutions"] == [rollouts[0]["trace"]]
