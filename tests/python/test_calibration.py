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
        program = [BUILD / "reward", command, "rollouts", "-o", "out", *options]
        return subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def joined(data):
    return [data[0][row["id"]] | row for row in data[1]]


def test_the_alignment_fit_equals_least_squares(reward, joined, cache, tmp_path):
    assert reward("calibrate", "--target", "alignment").returncode == 0
    fitted = yaml.safe_load((tmp_path / "out").read_text())
    results = libreward.Scorer(tmp_path / "out", cache=cache).score(joined)

    def standardised(name):
        defined = [name.startswith("h0") or result["features"]["h1_max_death"] > 0 for result in results]
        values = np.array([result["features"][name] for result in results])
        if not any(defined) or values[defined].std() == 0:
            return np.zeros(len(values))
        mean, deviation = values[defined].mean(), values[defined].std()
        assert fitted["features"][name] == pytest.approx({"mean": mean, "deviation": deviation}, rel=1e-3)
        return np.where(defined, (values - mean) / deviation, 0).clip(-3, 3)

    clusters = [
        np.mean([standardised(n) for n in cluster["features"]], axis=0) for cluster in fitted["clusters"]
    ]
    expected = LinearRegression().fit(np.transpose(clusters), [r["alignment"]["score"] for r in results])
    assert fitted["mean_alignment"] == pytest.approx(expected.intercept_, abs=1e-3)
    assert [c["gold_free_weight"] for c in fitted["clusters"]] == pytest.approx(expected.coef_, abs=2e-4)


def test_the_label_fit_follows_the_labels(reward, data, tmp_path):
    def fit(rollouts):
        done = reward("calibrate", rollouts=rollouts)
        assert f"AUC over {PROBLEMS} mixed groups: " in done.stderr
        exponents = yaml.safe_load((tmp_path / "out").read_text())["exponents"]
        assert sum(exponents.values()) == pytest.approx(3, abs=0.01)
        return exponents, float(done.stderr.split("mixed groups: ")[1].split()[0])

    true, true_auc = fit(data[1])
    inverted, inverted_auc = fit([row | {"correct": not row["right"]} for row in data[1]])
    assert true_auc > 0.95 > 0.3 > inverted_auc
    assert true["values"] + true["ending"] > inverted["values"] + inverted["ending"]


def test_python_fits_what_the_command_fits(reward, joined, cache, tmp_path):
    assert reward("calibrate").returncode == 0
    scorer = libreward.Scorer(cache=cache)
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
    assert "needs 50 rollouts with gold, and there are 9" in reward("calibrate", rollouts=data[1][:9]).stderr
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
    results = libreward.Scorer(cache=cache).score(joined)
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
