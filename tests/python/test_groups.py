"""Siblings as references, and advantages."""

import ctypes
import json
import math
import random
import sqlite3
import subprocess

import pytest
from libreward.binding.capi import text
from support import BUILD
from test_capi import Result, Rollout, Value

import libreward

PROBLEM = "A crate holds 14 boxes of 6 pens. Nine are sold, and 5 shops share the rest. What does each get?"
TRACES = [
    "It holds 14 * 6 = 84 pens.\nThen 84 - 9 = 75 are left.\nEach shop gets 75 / 5 = \\boxed{15}.",
    "There are 6 * 14 = 84 pens.\nSelling nine leaves 75.\nShared out, that is 15 for a shop.\nAnswer: 15",
    "It holds 14 * 6 = 84 pens.\nThen 84 - 9 = 75 are left.\nEach shop gets 75 - 5 = \\boxed{70}.",
    "It holds 14 + 6 = 20 pens.\nThen 20 - 9 = 11 are left.\nEach shop gets about \\boxed{2}.",
    "",
]
GROUP = [
    {"id": index, "problem": PROBLEM, "trace": trace, "group": "pens", "outcome": index < 2}
    for index, trace in enumerate(TRACES)
]


@pytest.fixture(scope="module")
def scorer():
    return libreward.Scorer("fast", "cpu")


def test_right_siblings_serve_as_gold(scorer):
    results = scorer.score(GROUP)
    assert not any(result["flags"]["gold_free"] for result in results)
    assert results[2]["process_reward"] > results[3]["process_reward"] > results[4]["process_reward"] == 0
    [with_gold] = scorer.score([{"problem": PROBLEM, "trace": TRACES[0], "solutions": [TRACES[1]]}])
    assert results[0]["terms"] == pytest.approx(with_gold["terms"])


def test_siblings_count_by_their_mean_not_their_best(scorer):
    low, high = sorted(scorer.score([sibling, GROUP[3]])[1]["terms"]["coverage"] for sibling in GROUP[:2])
    assert low < scorer.score(GROUP)[3]["terms"]["coverage"] < high


def test_its_own_outcome_never_enters_a_process_reward(scorer):
    variants = [GROUP[0] | {"trace": f"Take {n} steps.\n{TRACES[0]}"} for n in range(7)]
    group = [*GROUP, *variants]
    expected = scorer.score(group)
    for index, row in enumerate(group):
        flipped = [*group[:index], row | {"outcome": not row["outcome"]}, *group[index + 1 :]]
        assert scorer.score(flipped)[index]["process_reward"] == expected[index]["process_reward"]


def test_copies_tie_exactly(scorer):
    assert [result["advantage"] for result in scorer.score([GROUP[0]] * 7)] == [0] * 7


def test_near_copies_do_not_vouch_for_each_other(scorer):
    nonsense = "The boxes give 14 + 3 = 17 pens.\nThe sale makes it 17 - 1 = 16.\nThen 16 - 1 = \\boxed{15}."
    twins = [GROUP[0] | {"trace": trace} for trace in (nonsense, nonsense.replace("give", "make"))]
    sound, _, *fakes = scorer.score([*GROUP[:2], *twins])
    assert all(fake["reward"] < sound["reward"] for fake in fakes)


def test_step_rewards_never_look_ahead_in_a_group(scorer):
    longer = GROUP[0] | {"trace": TRACES[0] + "\nDone."}
    copy, changed = (scorer.score([row, *GROUP], steps=True)[0]["step_rewards"] for row in (GROUP[0], longer))
    assert [step["reward"] for step in copy[:2]] == [step["reward"] for step in changed[:2]]
    assert copy[0]["reward"] > 0


def test_any_order_and_any_neighbours_give_the_same_bits(scorer):
    others = [row | {"id": row["id"] + 10, "group": 7, "outcome": False} for row in GROUP]
    single = {"id": 20, "problem": PROBLEM, "trace": TRACES[0]}
    expected = {r["id"]: r for rows in (GROUP, others, [single]) for r in scorer.score(rows, steps=True)}
    assert "advantage" not in expected[20]
    for seed in range(5):
        rows = random.Random(seed).sample([*GROUP, *others, single], 11)
        assert scorer.score(rows, steps=True) == [expected[row["id"]] for row in rows]


def test_advantages_are_not_normalised(scorer):
    results = scorer.score(GROUP, steps=True)
    mean = math.fsum(result["reward"] for result in results) / len(results)
    assert [result["advantage"] for result in results] == pytest.approx([r["reward"] - mean for r in results])
    first, second, wrong_step = (step["advantage"] for step in results[2]["step_rewards"])
    assert min(first, second) > wrong_step
    assert min(step["advantage"] for step in results[0]["step_rewards"]) > max(first, second)


def offsets_of(scorer, *traces, outcome=False):
    """What each step adds to its rollout's advantage, in a group with the two right traces."""
    rows = [GROUP[2] | {"trace": trace, "outcome": outcome} for trace in traces]
    results = scorer.score([*rows, *GROUP[:2]], steps=True)
    return [[step["advantage"] - one["advantage"] for step in one["step_rewards"]] for one in results]


def test_silence_is_never_the_safe_choice(scorer):
    good = "It holds 14 * 6 = 84 pens."
    wrong = "It holds 14 * 6 = 86 pens.\nLet me think.\nAnswer: 86"
    unworked = "It holds 14 * 6 pens.\nThat leaves 75.\nAnswer: 16"
    [false_sum, filler, _], [giving_up], [going_on, _], [posed, named, _], *_ = offsets_of(
        scorer, wrong, good, f"{good}\nAnswer: 84", unworked
    )
    assert going_on > 5 * false_sum > 0
    assert filler == giving_up == 0
    assert going_on > 3 * max(posed, named)


def test_stating_the_answer_earns_no_more_than_the_work(scorer):
    [_, wrong_answer], *_ = offsets_of(scorer, "It holds 14 * 6 = 84 pens.\nAnswer: 84")
    [_, late_sum], [attempt, _], *_ = offsets_of(
        scorer, "Answer: 84\nIt holds 14 * 6 = 84 pens.", "It holds 14 * 6 = 86 pens.\nAnswer: 86"
    )
    assert attempt > wrong_answer > late_sum == 0
    [work, worked_out], [_, guessed], *_ = offsets_of(
        scorer, "Each gets (14 * 6 - 9) / 5 = 15.\nAnswer: 15", "Let me think.\nAnswer: 15", outcome=True
    )
    assert work >= worked_out > guessed == 0


def test_a_result_earns_only_once_its_numbers_are_worked_out(scorer):
    first, second = "It holds 14 * 6 = 84 pens.", "Then 84 - 9 = 75 are left."
    [_, in_turn, _], [early, _, _], *_ = offsets_of(
        scorer, f"{first}\n{second}\nAnswer: 75", f"{second}\n{first}\nAnswer: 75"
    )
    assert in_turn > 0.5
    assert early == 0


def test_an_easy_true_sum_earns_less_than_an_attempt_at_the_problem(scorer):
    traces = ["It holds 26 - 3 = 23 pens.\nAnswer: 23", "It holds 14 * 6 = 23 pens.\nAnswer: 23"]
    [made_up, _], [attempt, _], *_ = offsets_of(scorer, *traces)
    assert attempt > made_up == 0


@pytest.mark.parametrize("circle", ["84 + 6 - 6 = 84", "84 + 0 = 84"])
def test_a_sum_that_gives_back_its_own_number_earns_nothing(scorer, circle):
    [_, circular, *_], *_ = offsets_of(
        scorer, f"It holds 84 pens.\nSo {circle}.\nThen 84 - 9 = 75.\nAnswer: 75"
    )
    assert circular == 0


def test_a_right_answer_bears_out_a_route_that_no_reference_takes(scorer):
    route = "A shop's share of the boxes is 14 / 5 = 2.8.\nThat is 2.8 * 6 = 16.8 pens.\n"
    [right, *_], *_ = offsets_of(scorer, f"{route}So 16.8 - 9 / 5 = \\boxed{{15}}.", outcome=True)
    [wrong, *_], *_ = offsets_of(scorer, f"{route}So 16.8 - 9 = \\boxed{{7.8}}.")
    assert right > 3 * wrong > 0


def test_a_true_sum_earns_though_its_result_was_named_before(scorer):
    problem = "Ann has 14 pens. She buys 9, loses 5, finds 5 and gives away 9. How many has she now?"
    work = "She has 14 + 9 = 23.\nThen 23 - 5 = 18.\nThen 18 + 5 = 23.\nAt last 23 - 9 = 14.\nAnswer: "
    rows = [{"trace": f"{work}{answer}", "outcome": answer == 14} for answer in (14, 41)]
    _, wrong = scorer.score([row | {"problem": problem, "group": 0} for row in rows], steps=True)
    assert all(step["advantage"] > wrong["advantage"] + 0.7 for step in wrong["step_rewards"][:4])


def test_an_answer_picks_the_references_and_is_not_paid_for(scorer):
    judged = scorer.score(row | {"outcome": None, "answer": "15"} for row in GROUP)
    assert [result["reward"] for result in judged] == [r["process_reward"] for r in scorer.score(GROUP)]


def test_a_group_embeds_only_what_its_members_do_alone(tmp_path):
    def vectors(rows, folder):
        libreward.Scorer("fast", "cpu", tmp_path / folder).score(rows)
        [store] = (tmp_path / folder).glob("*.sqlite")
        return sqlite3.connect(store).execute("SELECT count(*) FROM vectors").fetchone()

    assert vectors(GROUP, "together") == vectors([row | {"group": None} for row in GROUP], "alone")


def test_mistakes_name_the_group(scorer):
    with pytest.raises(libreward.InputError, match="group pens has rollouts of different problems"):
        scorer.score([*GROUP, GROUP[0] | {"problem": "What is 1 + 1?"}])
    with pytest.raises(libreward.InputError, match="group pens has more than 4096 rollouts"):
        scorer.score([GROUP[4]] * 4097)


def test_the_command_gives_the_same(scorer):
    command = [BUILD / "reward", "score", "-", "--steps", "--config", "fast", "--device", "cpu"]
    lines = subprocess.check_output(command, input="\n".join(map(json.dumps, GROUP)), text=True)
    assert list(map(json.loads, lines.splitlines())) == scorer.score(GROUP, steps=True)


def test_the_c_structs_give_the_same(scorer):
    library = ctypes.CDLL(str(BUILD / "libreward.so"))
    extra = (Value * 1)(Value(b"prm", 0.5))
    rollouts = (Rollout * len(GROUP))()
    for rollout, row in zip(rollouts, GROUP, strict=True):
        rollout.struct_size, rollout.outcome = ctypes.sizeof(Rollout), 1 if row["outcome"] else -1
        rollout.trace, rollout.problem = text(row["trace"].encode()), text(PROBLEM.encode())
        rollout.group, rollout.extra_terms, rollout.extra_term_count = text(b"pens"), extra, 1
    results = (ctypes.POINTER(Result) * len(GROUP))()
    count = ctypes.c_size_t(len(GROUP))
    assert library.reward_scorer_score_batch(scorer._handle, rollouts, count, None, results) == 0
    expected = scorer.score([row | {"extra_terms": {"prm": 0.5}} for row in GROUP], steps=True)
    for pointer, wanted in zip(results, expected, strict=True):
        result = pointer.contents
        assert (result.advantage, result.process_reward) == (wanted["advantage"], wanted["process_reward"])
        advantages = [result.step_advantages[index] for index in range(result.step_count)]
        assert advantages == [step["advantage"] for step in wanted["step_rewards"]]
        error = result.likely_error.contents if result.likely_error else None
        assert (error and {"start": error.start, "end": error.end}) == wanted["likely_error"]
        library.reward_result_destroy(pointer)
