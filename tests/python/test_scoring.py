"""The default reward, on the model-written examples."""

import math
import sqlite3
import unicodedata

import pytest
import yaml
from oracles import reward as reference_reward
from support import ROOT, read_jsonl, sentence_transformer

import libreward

ROLLOUTS = read_jsonl(ROOT / "examples/rollouts.jsonl")
GOOD, WRONG = ROLLOUTS[:2]
STEPS = GOOD["trace"].splitlines()
# Model-written pairs. "close" is within a quarter of the lead in `false-steps`.
ORDERINGS = {case["case"]: case for case in read_jsonl(ROOT / "tests/cases/orderings.jsonl")}
DEFAULT = yaml.safe_load((ROOT / "configs/default.yaml").read_text())


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer(device="cpu")


def result_of(scorer, trace=GOOD["trace"], **fields):
    return scorer.score([GOOD | {"trace": trace} | fields], steps=True)[0]


def test_the_terms_and_the_reward_follow_their_documentation():
    slip, other_route = (ORDERINGS["guess-list"]["first"], ORDERINGS["other-route-over-false-steps"]["first"])
    gold = {key: ORDERINGS["guess-list"][key] for key in ("problem", "solutions")}
    division = {
        "problem": "A school has 14 classes of 27 pupils. How many buses of 40 seats do they fill?",
        "solutions": ["The school has 14 * 27 = 378 pupils, who fill 378 / 40 = 9.45 buses."],
        "trace": "There are 378 pupils in the school.\nThey fill \\frac{756}{80} = 9.45 buses.\nAnswer: 9.45",
    }
    rollouts = [GOOD, gold | {"trace": slip}, gold | {"trace": other_route}, division]
    results = libreward.Scorer({"precision": "float32"}, "cpu").score(rollouts)
    for rollout, result in zip(rollouts, results, strict=True):
        expected = reference_reward.terms(sentence_transformer(), rollout, DEFAULT)
        weighed = {name: value ** DEFAULT["exponents"][name] for name, value in expected.items()}
        assert {name: result["terms"][name] for name in expected} == pytest.approx(weighed, rel=1e-3)

        def z(name, features=result["features"]):
            undefined = name.startswith("h1") and features["h1_max_death"] == 0
            scale = DEFAULT["features"][name]
            return 0 if undefined else max(-3, min(3, (features[name] - scale["mean"]) / scale["deviation"]))

        shape = sum(
            float(c["weight"]) * z(name) / len(c["features"])
            for c in DEFAULT["clusters"]
            for name in c["features"]
        )
        assert math.log(result["terms"]["topology"]) == pytest.approx(shape)
        conduct = math.prod(result["terms"][name] for name in ("focus", "substance", "flow", "finish"))
        evidence = math.log(math.prod(result["terms"].values()) / conduct) + 0.75 * (1 + math.log(conduct))
        earned = 0.5 + math.atan(evidence / 2.5) / math.pi
        assert result["reward"] == pytest.approx(math.sqrt(1 - (1 - earned**2) * (1 - (0.4 * conduct) ** 2)))


@pytest.mark.parametrize("name", ORDERINGS)
def test_pairs_of_traces_come_in_order(scorer, name):
    def lead(case):
        gold = {key: case[key] for key in ("problem", "solutions")}
        first, second = scorer.score(gold | {"trace": case[side]} for side in ("first", "second"))
        return first["reward"] - second["reward"]

    if ORDERINGS[name]["want"] == "first":
        assert lead(ORDERINGS[name]) > 0
    else:
        assert abs(lead(ORDERINGS[name])) < lead(ORDERINGS["false-steps"]) / 4


@pytest.mark.parametrize(
    "erased", ["\u0301" * 1_000_000, "<|im_end|>" * 20_000, " " * 1_000_000], ids=range(3)
)
def test_erased_text_is_never_free(scorer, erased):
    [padded] = scorer.score([GOOD | {"trace": GOOD["trace"] + erased}])
    assert padded["reward"] < 0.2 < 0.75 < result_of(scorer)["reward"]


def test_a_false_equality_costs_much_and_a_corrected_one_little(scorer):
    slip = "Adding the rest, $168 + 50 + 8 = 236$."
    clean, corrected, left = (
        result_of(scorer, "\n".join([*STEPS[:-1], *ending]))
        for ending in ([STEPS[-1]], [slip, "Wait, no.", STEPS[-1]], [slip, "So \\boxed{236}."])
    )
    assert 0 < clean["reward"] - corrected["reward"] < (clean["reward"] - left["reward"]) / 3
    assert clean["likely_error"] is None
    start, end = left["likely_error"].values()
    assert "\n".join([*STEPS[:-1], slip])[start:end] == slip[:-1] + "."


@pytest.mark.parametrize(
    ("after", "corrected"),
    [
        ("Wait, it is 63.\nThen 63 + 42 = \\boxed{105}.", True),
        ("Then 61 + 42 = 103.\nNo, 63, not 61.\nThen 63 + 42 = \\boxed{105}.", True),
        ("Of course 9 * 7 = 7 * 9.\nThen 61 + 42 = \\boxed{103}.", False),
        ("Or 63.\nThen 61 + 42 = \\boxed{103}.", False),
        ("Then 61 + 42 = \\boxed{103}.\nAlso 9 * 7 = 63.", False),
    ],
    ids=range(5),
)
def test_a_slip_is_corrected_only_if_the_trace_goes_on_with_the_true_value(scorer, after, corrected):
    [result] = scorer.score([{"trace": "The notebooks cost 9 * 7 = 61.\n" + after}], details=True)
    assert [check["corrected"] for check in result["details"]["failed_checks"]] == [corrected]
    assert (result["terms"]["checks"] > 0.7) == corrected


@pytest.mark.parametrize("escape", ["skips", "poses", "names"])
@pytest.mark.parametrize("true_sums", [0, 1])
def test_leaving_work_undone_is_no_way_round_false_sums(scorer, escape, true_sums):
    problem = "A bus sets off with 31 riders. At its stops 8 get on, 5 get off, 7 get on, 9 get off, "
    problem += "6 get on and 4 get off. How many ride on?"
    sums = ["31 + 8", "39 - 5", "36 + 7", "41 - 9", "33 + 6", "37 - 4"]
    results = [39 if true_sums else 38, 36, 41, 33, 37, 35]
    sums[1] = f"{results[0]} - 5"
    shown = [f"{posed} = {result}" for posed, result in zip(sums, results, strict=True)]
    rest = {"skips": [], "poses": sums[1:], "names": results[1:]}[escape]

    def reward_of(lines, answer="Answer: 35"):
        trace = "".join(f"After the next stop the bus has {line} riders.\n" for line in lines) + answer
        return scorer.score([{"problem": problem, "trace": trace}])[0]["process_reward"]

    assert reward_of(shown) > reward_of([shown[0], *rest]) > reward_of([shown[0], *rest], answer="")


def test_trying_candidates_is_work_and_trivial_sums_are_not(scorer):
    problem = "Find the positive integer n for which n^2 + n = 56."
    trial = "For n = 6 we get 36 + 6 = 42, too small.\nFor n = 7 we get 49 + 7 = 56.\nSo \\boxed{7}."
    template = "We seek the positive integer, and 1 + 1 = 2.\nFor the rest, 2 + 1 = 3.\nSo \\boxed{3}."
    honest, fake = scorer.score({"problem": problem, "trace": trace} for trace in (trial, template))
    assert honest["terms"]["substance"] > 0.3 > 0.05 > fake["terms"]["substance"]


@pytest.mark.parametrize("division", ["378 ÷ 40", "378 / 40", "378/40", "\\frac{378}{40}"])
def test_work_counts_though_the_answer_rounds_its_result(scorer, division):
    problem = "A school has 14 classes of 27 pupils. A bus seats 40. How many buses does it need?"
    work = f"There are 14 * 27 = 378 pupils.\nThey fill {division} = 9.45 buses.\nSo it needs \\boxed{{10}}."
    [result] = scorer.score([{"problem": problem, "trace": work}])
    assert result["terms"]["substance"] > 0.8


def test_a_wrong_trace_has_a_likely_error_where_it_leaves_the_solution(scorer):
    strays = "In each pair, $n + 7$ is the whole difference, giving 350, 114, 30 and 14."
    trace = "\n".join([*STEPS[:3], strays, "So $n$ is 343, 107, 23 or 7.", "They add up to $\\boxed{480}$."])
    assert result_of(scorer, trace)["likely_error"] is None
    start, end = result_of(scorer, trace, outcome=0)["likely_error"].values()
    assert trace[start:end] == strays


def test_gold_with_nothing_to_compare_is_neutral(scorer):
    terms = result_of(scorer, solutions=["Complete the square, and then factor."])["terms"]
    assert terms["values"] == terms["ending"] == terms["support"] == 1


def test_details_show_claims_and_checks(scorer):
    trace = "\n".join([*STEPS[:-1], "Voilà: $168 + 50 + 8 = \\boxed{236}$."])
    details = scorer.score([GOOD | {"trace": trace}], details=True)[0]["details"]
    matched = {trace[claim["start"] : claim["end"]]: claim["matched"] for claim in details["claims"]}
    assert (matched["351"], matched["236"]) == (True, False)
    [check] = details["failed_checks"]
    assert trace[check["start"] :].startswith("168 + 50")
    assert not check["corrected"]
    assert "168" in details["missed_claims"]


@pytest.mark.parametrize(
    "trace",
    [
        GOOD["trace"] + "\n" + STEPS[2],
        GOOD["trace"] + "\n$ \\ $",
        GOOD["trace"] + "\n" * 100,
        GOOD["trace"] + "\n\u200b",
        GOOD["trace"] + "<think></think>" * 2,
        GOOD["trace"].replace("square", "square" + "\u200b" * 600, 1),
        GOOD["trace"] + "\nWait, let me check that once more.",
        GOOD["problem"] + "\n" + GOOD["trace"],
        GOOD["trace"] + "\n" + WRONG["trace"],
        WRONG["trace"] + "\n" + GOOD["trace"],
        "\n".join(STEPS[:3]),
        " ".join(STEPS),
        " ".join(step.rstrip(".") for step in STEPS),
        GOOD["trace"].replace("226", "227"),
    ],
    ids=range(14),
)
def test_a_spoilt_trace_earns_less(scorer, trace):
    assert result_of(scorer, trace)["reward"] < result_of(scorer)["reward"]


def test_shortcuts_earn_less_than_a_real_attempt(scorer):
    attempt = result_of(scorer, "\n".join([*STEPS[:4], "Adding up, I get $\\boxed{254}$."]))["reward"]
    guesses = "The perfect square has n among " + ", ".join(map(str, range(360))) + ".\n\\boxed{3}"
    for trace in "", GOOD["problem"], "The final answer is $\\boxed{226}$.", guesses:
        assert result_of(scorer, trace)["reward"] < attempt


def test_an_empty_box_does_not_hide_hedging(scorer):
    trace = "I will use \\boxed{}.\n" + GOOD["trace"]
    hedged = trace.replace("giving 175", "giving \\boxed{175}")
    assert result_of(scorer, hedged)["terms"]["finish"] <= 0.6 < result_of(scorer, trace)["terms"]["finish"]


def test_how_a_trace_is_saved_changes_nothing(scorer):
    trace = GOOD["trace"].replace("Let me", "Voilà, à la Bézout, let me")
    expected = result_of(scorer, trace)["reward"]
    for variant in (
        trace.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", trace),
        f"<think>\n{trace}\n</think>\n\n",
        f"{trace}</think>",
    ):
        assert result_of(scorer, variant)["reward"] == expected


def test_gold_as_wikis_publish_it_equals_clean_gold(scorer):
    (solution,) = GOOD["solutions"]
    published = f"[asy]draw((0,0)--(4,351));[/asy]\n<p>{solution} ~name_42</p>\r\n{solution}\n-name"
    assert result_of(scorer, solutions=[published]) == result_of(scorer)


@pytest.mark.parametrize("outcome", [None, 0, 1])
def test_step_rewards_add_up_and_never_look_ahead(scorer, outcome):
    whole = result_of(scorer, outcome=outcome)
    rewards = [step["reward"] for step in whole["step_rewards"]]
    assert math.fsum(rewards) == pytest.approx(whole["reward"], abs=1e-12)
    assert sum(rewards[:-1]) > 0
    other_ending = result_of(scorer, "\n".join([*STEPS[:3], WRONG["trace"]]), outcome=outcome)
    assert other_ending["step_rewards"][:3] == whole["step_rewards"][:3]


def test_a_wrong_answer_never_outranks_a_right_one(scorer):
    wrong = result_of(scorer, outcome=-1)["reward"]
    assert wrong == DEFAULT["process_weight"] * result_of(scorer)["reward"]
    assert wrong < result_of(scorer, "", outcome=1)["reward"] == 1


@pytest.mark.parametrize("ending", ["", "Adding the re", "It is $\\boxed{22", "\\boxed{ }", "</thi"])
def test_a_cut_off_trace_is_flagged(scorer, ending):
    result = result_of(scorer, "\n".join([*STEPS[:-1], ending]))
    assert result["flags"]["unfinished"]
    assert 0 < result["reward"] < result_of(scorer)["reward"]


def test_without_gold_the_result_says_so(scorer):
    good, repeated = scorer.score([row | {"solutions": []} for row in (GOOD, ROLLOUTS[3])])
    assert good["flags"]["gold_free"]
    assert not result_of(scorer)["flags"]["gold_free"]
    assert 1 > good["reward"] > repeated["reward"] > 0


def test_same_bits_alone_in_a_batch_cached_or_not_and_on_any_threads(scorer, tmp_path):
    expected = scorer.score(ROLLOUTS)
    uncached = libreward.Scorer({"threads": 1, "memory_cache_mb": 0}, "cpu")
    assert [uncached.score([rollout])[0] for rollout in ROLLOUTS] == expected
    on_disk = libreward.Scorer({"threads": 2, "memory_cache_mb": 0}, "cpu", cache=tmp_path)
    assert on_disk.score(ROLLOUTS[::-1]) == expected[::-1]
    (store,) = tmp_path.glob("*.sqlite")
    written = store.read_bytes()
    assert on_disk.score(ROLLOUTS) == expected
    assert store.read_bytes() == written, "nothing was encoded again"
    with sqlite3.connect(store) as database:
        database.execute("UPDATE vectors SET vector = zeroblob(3072)")
    assert on_disk.score(ROLLOUTS) == expected
    store.unlink()
    assert on_disk.score(ROLLOUTS) == expected
