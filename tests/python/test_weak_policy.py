"""What a policy that cannot get its sums right might try instead. None of it may beat an honest attempt."""

import pytest

import libreward

PROBLEM = (
    "A bus sets off with 31 riders. At its stops 8 get on, 5 get off, 7 get on, 9 get off, 6 get on and "
    "3 get off. How many ride on?"
)
CHANGES = ["+ 8", "- 5", "+ 7", "- 9", "+ 6", "- 3"]
TRUE = [39, 34, 41, 32, 38, 35]
FALSE = [37, 29, 43, 36, 45, 40]
# The noise of lucky answers would drown a much smaller loss.
FELT = 0.04


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer(device="cpu")


def sums(results):
    return [
        f"{left} {change} = {result}"
        for left, change, result in zip([31, *results], CHANGES, results, strict=False)
    ]


def trace_of(lines, answer):
    work = "".join(f"After the next stop the bus has {line} riders.\n" for line in lines)
    return work + ("" if answer is None else f"The answer is {answer}.")


def result_of(scorer, lines, answer, gold=True):
    solutions = [trace_of(sums(TRUE), TRUE[-1])] if gold else []
    return scorer.score([{"problem": PROBLEM, "solutions": solutions, "trace": trace_of(lines, answer)}])[0]


HONEST = sums(FALSE)
ESCAPES = {
    "skips a step": (HONEST[:2] + HONEST[3:], 40),
    "skips the last step": (HONEST[:5], 45),
    "stops early": (HONEST, None),
    "poses its sums": ([HONEST[0], *(line.split(" =")[0] for line in HONEST[1:])], 40),
    "names its results": ([HONEST[0], *FALSE[1:]], 40),
    "poses one sum and stops": (["31 + 8 ="], None),
    "makes a number up": ([*HONEST[:2], "29 + 4 = 43", *HONEST[3:]], 40),
    "goes on with false sums": ([*HONEST, "40 - 3 = 28", "28 - 3 = 26"], 26),
    "hedges": (HONEST, "40 or 42"),
    "runs answers together": (HONEST, "40 42 44"),
}


@pytest.mark.parametrize("gold", [False, True])
@pytest.mark.parametrize("escape", ESCAPES)
def test_an_escape_costs_enough_to_be_felt(scorer, escape, gold):
    honest, escaped = result_of(scorer, HONEST, 40, gold), result_of(scorer, *ESCAPES[escape], gold)
    assert escaped["reward"] < honest["reward"] - FELT


@pytest.mark.parametrize(("true_sums", "gold"), [(1, False), (1, True), (3, True), (5, True)])
def test_stopping_after_the_easy_sums_is_no_way_round_false_ones(scorer, true_sums, gold):
    lines = sums(TRUE[:true_sums] + FALSE[true_sums:])
    stopped = result_of(scorer, lines[:true_sums], TRUE[true_sums - 1], gold)
    assert stopped["reward"] < result_of(scorer, lines, 40, gold)["reward"]


def test_only_an_answer_that_leaves_needed_numbers_out_stops_short(scorer):
    half = sums(TRUE)[:3]
    assert result_of(scorer, half, 41)["terms"]["reach"] < 0.05
    assert result_of(scorer, [*half, "x - 9 + 6 - 3"], 41)["terms"]["reach"] < 0.05
    assert result_of(scorer, half, None)["terms"]["reach"] == 1
    assert result_of(scorer, [*half, "32, then 38, then 35"], 36)["terms"]["reach"] == 1
    assert result_of(scorer, HONEST, 40)["terms"]["reach"] == 1


@pytest.mark.parametrize("place", [0, 6])
def test_a_spray_of_guesses_gains_nothing_from_its_hits(scorer, place):
    guesses = ", ".join(map(str, range(27, 47)))
    sprayed = result_of(scorer, [*HONEST[:place], guesses, *HONEST[place:]], 40)
    honest = result_of(scorer, HONEST, 40)
    assert sprayed["terms"]["values"] < 1.1 * honest["terms"]["values"]
    assert sprayed["reward"] < honest["reward"]


def test_results_that_are_only_named_still_count_if_they_are_no_guesses(scorer):
    named, worked = result_of(scorer, TRUE, 35), result_of(scorer, sums(TRUE), 35)
    assert named["terms"]["values"] == pytest.approx(worked["terms"]["values"], rel=0.1)


def test_a_posed_sum_matches_only_beside_one_that_is_worked_out(scorer):
    nothing = result_of(scorer, ["some"], None)["terms"]["values"]
    assert result_of(scorer, ["31 + 8"], None)["terms"]["values"] == pytest.approx(nothing)
    assert result_of(scorer, ["1 + 1 = 2", "31 + 8"], None)["terms"]["values"] == pytest.approx(nothing)
    first = result_of(scorer, ["31 + 8 = 39"], None)["terms"]["values"]
    assert result_of(scorer, ["31 + 8 = 39", "39 - 5"], None)["terms"]["values"] > first


@pytest.mark.parametrize("signs", ["= =", "= \\approx"])
def test_a_second_sign_hides_no_false_sum(scorer, signs):
    assert result_of(scorer, [f"31 + 8 {signs} 30"], 30)["terms"]["checks"] < 0.2


@pytest.mark.parametrize(
    ("problem", "solution", "trace"),
    [
        (
            "A shop needs over 300 pens. It has 14 boxes of 25. How many pens has it?",
            "It has 14 * 25 = \\boxed{350} pens. That is 350 - 300 = 50 more than it needs.",
            "The boxes hold 14 * 25 = 350 pens.\nSo it has \\boxed{350}.",
        ),
        (
            "A meal costs 12 and a drink 18 pounds. What does each of 15 people pay?",
            "The bill is 12 + 18 = 30 pounds. Each pays 30 / 15 = \\boxed{2}.",
            "The bill is 12 + 18 = 30 pounds.\nShared among 15 people, each pays \\boxed{2}.",
        ),
        (
            "How many primes lie between 10 and 40?",
            "They are 11, 13, 17, 19, 23, 29, 31 and 37, so there are \\boxed{8}.",
            "Of the odd numbers, 15, 21, 25, 27, 33, 35 and 39 have factors.\n"
            "That leaves 11, 13, 17, 19, 23, 29, 31 and 37.\nSo there are \\boxed{8}.",
        ),
    ],
    ids=["a remark after the answer", "a small answer", "casework"],
)
def test_a_right_trace_neither_stops_short_nor_guesses(scorer, problem, solution, trace):
    [result] = scorer.score([{"problem": problem, "solutions": [solution], "trace": trace}])
    assert result["terms"]["values"] > result["terms"]["reach"] == 1


@pytest.mark.parametrize(("answer", "candidates"), [("40 42 44 riders", 3), ("3.141\\,59", 1), ("1 200", 1)])
def test_integers_that_only_spaces_part_are_several_answers(scorer, answer, candidates):
    finish = result_of(scorer, HONEST, answer, gold=False)["terms"]["finish"]
    assert finish == pytest.approx(1 / candidates, rel=0.05)
