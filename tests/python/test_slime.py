"""The post-process hook, on stand-ins with the attributes of slime's arguments and samples."""

import dataclasses
from types import SimpleNamespace

import pytest
from libreward.slime import group_advantages
from support.serving import APPLES, GOLD_FILE, GROUP, QUESTION, scored_as_group, tiny_config

import libreward


@dataclasses.dataclass
class Sample:
    group_index: int | None
    response: str
    reward: object
    prompt: object = APPLES["problem"]
    label: object = "10"
    metadata: dict = dataclasses.field(default_factory=dict)
    response_length: int = 20
    remove_sample: bool = False

    def get_reward_value(self, args):
        return self.reward[args.reward_key] if args.reward_key else self.reward


def run(samples, reward_key=None, estimator="grpo", normalization=True, **settings):
    args = SimpleNamespace(
        reward_key=reward_key,
        advantage_estimator=estimator,
        rewards_normalization=normalization,
        libreward={"config": str(tiny_config()), **settings},
    )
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


def test_samples_without_a_group_index_are_grouped_by_prompt():
    samples = [dataclasses.replace(sample, group_index=None) for sample in two_groups(int)]
    other = QUESTION | {"problem": "What is 3 * 4 - 2?"}
    for sample in samples[4:]:
        sample.prompt = other["problem"]
    results = scored_as_group(GROUP) + scored_as_group(GROUP[:2], other)
    assert run(samples)[1] == [result["advantage"] for result in results]
    with pytest.raises(libreward.InputError, match="neither `group_index` nor `prompt`"):
        run([Sample(None, GROUP[0], 1, prompt="")])


@pytest.mark.parametrize("flags", [{"estimator": "ppo"}, {"normalization": False}])
def test_rewards_stay_whole_where_slime_would_not_centre_them(flags):
    results = scored_as_group(GROUP) + scored_as_group(GROUP[:2])
    assert run(two_groups(int), **flags) == ([1, 0] * 3, [result["reward"] for result in results])


def test_padding_and_aborted_samples_leave_their_group_as_it_was():
    padding = Sample(0, "", {"score": 0}, prompt="", label=None, remove_sample=True)
    aborted = Sample(1, "In total", None)
    outcomes, advantages = expected()
    samples = [*two_groups(lambda right: {"score": right}), padding, aborted]
    assert run(samples, "score") == ([*outcomes, 0, 0], [*advantages, 0, 0])


def test_a_removed_sample_counts_in_its_groups_mean_as_in_slime():
    samples = two_groups(int)
    samples[1].remove_sample = True
    assert run(samples) == expected()


def test_tokens_without_text_are_an_error_but_a_silent_policy_is_not():
    with pytest.raises(libreward.InputError, match="no sample has a `response`"):
        run([Sample(0, "", 1), Sample(0, "", 0)])
    assert run([Sample(0, "", 0, response_length=1)] * 2) == ([0, 0], [0, 0])


def test_a_shaped_reward_or_a_misspelt_field_is_an_error():
    with pytest.raises(libreward.InputError, match=r"the run's reward .* not 1\.3"):
        run(two_groups(lambda right: 1.3))
    with pytest.raises(libreward.InputError, match="wroked"):
        run(two_groups(int), fields={"solutions": "wroked"})
