"""The post-process hook, on stand-ins with the attributes of slime's arguments and samples."""

import dataclasses
from types import SimpleNamespace

import pytest
from libreward.slime import group_advantages
from support.serving import APPLES, GOLD_FILE, GROUP, QUESTION, scored_as_group, tiny_config

import libreward


@dataclasses.dataclass
class Sample:
    group_index: int
    response: str
    reward: object
    prompt: object = APPLES["problem"]
    label: object = "10"
    metadata: dict = dataclasses.field(default_factory=dict)

    def get_reward_value(self, args):
        return self.reward[args.reward_key] if args.reward_key else self.reward


def run(samples, reward_key=None, **settings):
    args = SimpleNamespace(reward_key=reward_key, libreward={"config": str(tiny_config()), **settings})
    return group_advantages(args, samples)


def two_groups(reward):
    traces = [*GROUP, *GROUP[:2]]
    return [
        Sample(i // 4, trace + "<|im_end|>", reward(trace.endswith(" 10."))) for i, trace in enumerate(traces)
    ]


def expected(gold=QUESTION):
    results = scored_as_group(GROUP, gold) + scored_as_group(GROUP[:2], gold)
    return [1, 0] * 3, [result["advantage"] for result in results]


def test_the_runs_reward_is_the_outcome_and_stays_what_slime_reports():
    assert run(two_groups(int)) == expected()
    assert run(two_groups(lambda right: {"score": 1 if right else -1, "acc": right}), "score") == expected()
    assert run(two_groups(int), gold=str(GOLD_FILE)) == expected(APPLES)


def test_a_verifier_overrules_the_runs_reward():
    assert (
        run(two_groups(lambda right: 0), verifier=lambda trace, answer: trace.endswith(" 10.")) == expected()
    )


def test_a_shaped_reward_or_a_misspelt_field_is_an_error():
    with pytest.raises(libreward.InputError, match=r"not 1\.3"):
        run(two_groups(lambda right: 1.3))
    with pytest.raises(libreward.InputError, match="wroked"):
        run(two_groups(int), fields={"solutions": "wroked"})
