"""Whatever a policy writes gets a finite reward, in bounded time and memory."""

import itertools
import json
import math
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from stress.tiny_model import write_tiny_config
from support import BUILD, model_folder, write_jsonl

import libreward

MIB = 2**20
MAX_POINTS, MAX_TOKENS, MAX_STEPS = 4096, 262_144, 65_536
VOCABULARY = (model_folder() / "vocab.txt").read_text(encoding="utf-8")
WORDS = [word for word in VOCABULARY.split("\n") if word.isascii() and word.isalpha()]
ANSWER = "So it is \\boxed{226}."
UNSAID = "The halves are 175, 57 and 15."
GOLD = {"problem": "Sum the roots.", "solutions": [f"Factor 351 as 27 times 13. {UNSAID} {ANSWER}"]}
ORDINARY = GOLD | {"trace": f"We factor 351 as 13 times 27. {ANSWER}"}


def random_steps(count, words, seed=0):
    choices = random.Random(seed).choices
    return "".join(" ".join(choices(WORDS, k=words)) + "\n" for _ in range(count))


def mixtures(count, words):
    """Distinct steps that vary in few directions, so that their persistence is cheap."""
    shares = (share for share in itertools.product(range(17), repeat=3) if sum(share) <= words)
    return "".join(
        "a " * a + "b " * b + "c " * c + "d " * (words - a - b - c) + "\n"
        for a, b, c in itertools.islice(shares, count)
    )


def any_script(generator, length):
    planes = (0x80, 0x800, 0x10000, 0x110000)
    return "".join(chr(generator.randrange(generator.choice(planes))) for _ in range(length))


TRACES = {
    "128,000 random tokens": lambda: random_steps(6400, 20),
    "50,000 one-word lines": lambda: random_steps(50_000, 1),
    "a 1 MB line": lambda: ("we add one " * MIB)[:MIB],
    "a 1 MB word": lambda: "9" * MIB,
    "one sentence 10,000 times": lambda: "Let me check that again. " * 10_000,
    "two sentences by turns": lambda: "It is odd. It is even. " * 200,
    "NUL and lone surrogates": lambda: "a\0b \ud800.\n\udfff\0\n" * 1000,
    "any script": lambda: any_script(random.Random(0), 10_000),
    "unclosed boxes and tags": lambda: "\\boxed{<think>{" * 50_000,
}
AT_THE_LIMITS = {
    "16 MiB of one-character steps": lambda: {"trace": "a\n" * (8 * MIB)},
    "16 MiB of one-character tokens": lambda: {"trace": "+" * (16 * MIB)},
    "16 MiB of markers": lambda: {"trace": "$ \\ " * (4 * MIB)},
    "every limit at once": lambda: {
        "trace": (random_steps(MAX_POINTS - 1, 62) + "a\n" * (8 * MIB))[: 16 * MIB],
        "solutions": [random_steps(MAX_POINTS - 1, 61, seed=1)],
    },
}


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return write_tiny_config(tmp_path_factory.mktemp("tiny"), VOCABULARY, threads=1)


@pytest.fixture(scope="module")
def scorer(config):
    return libreward.Scorer(config, "cpu")


def assert_sound(result):
    assert 0 <= result["reward"] <= 1
    for group in ("alignment", "features", "terms"):
        assert all(math.isfinite(value) for value in result[group].values())
    assert sum(step["reward"] for step in result["step_rewards"]) == pytest.approx(
        result["reward"], abs=1e-12
    )


def score_under_caps(config, path, seconds):
    """Within 1.5 GiB of writable memory, LibTorch's own included, and that many seconds of CPU time."""
    caps = ["prlimit", f"--data={1536 * MIB}", f"--cpu={seconds}"]
    command = [*caps, BUILD / "reward", "score", path, "--config", config, "--device", "cpu", "--steps"]
    return subprocess.run(command, capture_output=True, text=True, timeout=1200)


def assert_scored_among_others(rollouts, scorer, config, folder):
    path = write_jsonl(folder / "rollouts.jsonl", [ORDINARY, *(GOLD | each for each in rollouts), ORDINARY])
    run = score_under_caps(config, path, seconds=120)
    assert run.returncode == 0, run.stderr
    first, *results, last = map(json.loads, run.stdout.splitlines())
    assert [first] == [last] == scorer.score([ORDINARY], steps=True)
    assert len(results) == len(rollouts)
    for result in results:
        assert_sound(result)
    return results


def test_extreme_traces_are_scored_and_leave_their_batch_alone(scorer, config, tmp_path):
    rollouts = [{"trace": make()} for make in TRACES.values()]
    results = dict(zip(TRACES, assert_scored_among_others(rollouts, scorer, config, tmp_path), strict=True))
    assert results["50,000 one-word lines"]["steps"] == 50_000
    assert results["50,000 one-word lines"]["flags"]["subsampled"]
    assert not results["one sentence 10,000 times"]["flags"]["subsampled"]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.long] if i else []) for i, name in enumerate(AT_THE_LIMITS)],
)
def test_the_largest_rollouts_fit_the_caps(name, scorer, config, tmp_path):
    [result] = assert_scored_among_others([AT_THE_LIMITS[name]()], scorer, config, tmp_path)
    assert result["steps"] <= MAX_STEPS + 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (lambda: json.dumps({"trace": "a\n" * (8 * MIB) + "a"}), "longer than 16 MiB"),
        (lambda: json.dumps({"trace": "a", "solutions": ["a\n" * MIB] * 3}), "longer than 4 MiB"),
        (lambda: json.dumps({"trace": "a", "solutions": ["a\n" * MIB] * 2}), "more than 4096 steps"),
        (lambda: '{"trace": "a", "id": ' + "[" * (16 * MIB), "nested more than 64 deep"),
    ],
    ids=["trace", "gold bytes", "gold steps", "nesting"],
)
def test_input_past_a_limit_is_refused_under_the_caps(line, cause, config, tmp_path):
    (tmp_path / "rollouts.jsonl").write_text(line())
    run = score_under_caps(config, tmp_path / "rollouts.jsonl", seconds=15)
    assert run.returncode > 0
    assert cause in run.stderr


def test_threads_that_cannot_start_are_an_error(tmp_path):
    path = write_jsonl(tmp_path / "rollouts.jsonl", [ORDINARY])
    run = score_under_caps(write_tiny_config(tmp_path, threads=1024), path, seconds=15)
    assert run.returncode > 0
    assert "cannot start 1024 threads" in run.stderr


@pytest.mark.parametrize(
    "filling",
    [
        lambda: mixtures(MAX_POINTS - 2, 48),
        lambda: mixtures(MAX_TOKENS // 384 + 1, 382),
        lambda: "Hm.\n" * (MAX_STEPS - 2),
    ],
    ids=["distinct steps", "distinct tokens", "steps"],
)
def test_steps_past_a_limit_are_flagged_and_only_cost(filling, scorer):
    start = f"{ORDINARY['trace']}\n{filling()}"
    within, past = scorer.score([GOLD | {"trace": start}, GOLD | {"trace": f"{start}{UNSAID}"}], steps=True)
    assert (within["flags"]["subsampled"], past["flags"]["subsampled"]) == (False, True)
    assert past["features"] == within["features"]
    assert past["terms"]["focus"] < within["terms"]["focus"]
    assert all(past["terms"][name] <= value for name, value in within["terms"].items())
    assert past["step_rewards"][-1]["end"] == len(start + UNSAID)
    assert_sound(past)


def test_a_huge_rollout_lets_other_callers_through(config):
    scorer = libreward.Scorer(config, "cpu")
    huge = GOLD | {"trace": mixtures(MAX_TOKENS // 384, 382)}
    # In CPU time, which other processes do not stretch.
    answered = [time.process_time()]
    with ThreadPoolExecutor(1) as other_caller:
        scoring = other_caller.submit(scorer.score, [huge])
        while not scoring.done():
            scorer.score([{"trace": f"Call {len(answered)}."}])
            answered.append(time.process_time())
    assert not scoring.result()[0]["flags"]["subsampled"]
    assert max(b - a for a, b in itertools.pairwise(answered)) < (answered[-1] - answered[0]) / 2


def test_random_traces_get_sound_results_whatever_their_batch(scorer):
    generator = random.Random(0)
    pieces = [
        *ORDINARY["trace"].split(" "),
        *"\n\n\r .$\\{}\0",
        ". ",
        "</think>",
        "1e999",
        "9" * 400,
        "a " * 400,
    ]
    rollouts = [
        generator.choice([GOLD, {}])
        | {
            "trace": "".join(
                generator.choices([*pieces, any_script(generator, 3)], k=generator.randrange(40))
            )
        }
        for _ in range(300)
    ]
    for rollout, result in zip(rollouts, scorer.score(rollouts, steps=True), strict=True):
        assert_sound(result)
        assert scorer.score([rollout], steps=True) == [result]
