"""OpenRLHF's own reward loading, calling and advantage code, from its released package."""

import asyncio
import importlib
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from support.serving import (
    APPLES,
    EXAMPLES,
    GOLD_FILE,
    IDLE,
    PROMPT,
    RIGHT,
    TOKEN,
    WRONG,
    chat_model,
    recipe_arguments,
    scored_alone,
    tiny_config,
    tiny_scorer,
    tiny_server,
)

import libreward

# They need a GPU to install or import, and the code under test calls none of them.
ABSENT = (
    "vllm",
    "deepspeed",
    "openrlhf.models.actor",
    "openrlhf.models.model",
    "openrlhf.trainer.ray",
    "openrlhf.trainer.ray.launcher",
    "openrlhf.trainer.ray.vllm_engine",
    "openrlhf.utils.deepspeed",
)


@pytest.fixture(scope="module")
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(chat_model())


@pytest.fixture(scope="module")
def trainer_code(tokenizer):
    importlib.import_module("openrlhf.utils")  # transformers must not take a stand-in for the real thing.
    with pytest.MonkeyPatch.context() as patch:
        for name in ABSENT:
            patch.setitem(sys.modules, name, MagicMock())
        from openrlhf.trainer.ppo_trainer import compute_eval_metrics
        from openrlhf.trainer.ppo_utils.experience_maker import RemoteExperienceMaker
        from openrlhf.trainer.ppo_utils.samples_generator import SamplesGenerator
    return SamplesGenerator, RemoteExperienceMaker, compute_eval_metrics


@pytest.fixture(scope="module")
def roll_out(tokenizer, trainer_code):
    """OpenRLHF's experiences, for a policy that writes the given traces."""
    from openrlhf.utils.agent import SingleTurnAgentExecutor

    async def execute(executor, trace, prompt_tokens, label):
        async def generate(*_, **__):
            written = SimpleNamespace(token_ids=tokenizer.encode(trace + "<|im_end|>"), finish_reason="stop")
            return SimpleNamespace(outputs=[written])

        sampling, engine = SimpleNamespace(max_tokens=100, logprobs=None), SimpleNamespace(generate=generate)
        response = await executor.execute(PROMPT, label, sampling, 100 + prompt_tokens, tokenizer, engine)
        return trainer_code[0]._process_response_into_experience(None, response)

    async def gather(executor, traces, prompt_tokens, label):
        return await asyncio.gather(*(execute(executor, trace, prompt_tokens, label) for trace in traces))

    return lambda source, traces, prompt_tokens=100, label="10": asyncio.run(
        gather(SingleTurnAgentExecutor(source), traces, prompt_tokens, label)
    )


@pytest.fixture(scope="module")
def url():
    with tiny_server("--gold", GOLD_FILE, "--weight", 0.05, LIBREWARD_TOKEN=TOKEN) as server:
        yield f"{server.url}/{TOKEN}/get_reward"


@pytest.mark.parametrize("prompt_tokens", [100, 12], ids=["whole-prompt", "cut-prompt"])
@pytest.mark.parametrize("weight", [None, 0.05], ids=["file", "http"])
def test_executor_gets_our_rewards(roll_out, url, weight, prompt_tokens):
    source = url if weight else str(EXAMPLES / "openrlhf/reward_func.py")
    direct = (tiny_scorer(weight) if weight else libreward.Scorer()).score(
        APPLES | {"trace": trace, "outcome": trace == RIGHT} for trace in (RIGHT, WRONG)
    )
    experiences = roll_out(source, [RIGHT, WRONG], prompt_tokens)
    assert [experience.scores.tolist() for experience in experiences] == [[1], [0]]
    for experience, result in zip(experiences, direct, strict=True):
        assert experience.rewards.tolist() == pytest.approx([result["reward"]])
        for name, value in result["terms"].items():
            assert experience.info[f"libreward/terms/{name}"].tolist() == pytest.approx([value])


def test_pass_at_k_is_accuracy_where_the_labels_say_validation(roll_out, trainer_code, url):
    def pass_at_1(label):
        experiences = roll_out(url, [RIGHT, WRONG], label=label)
        return trainer_code[2]([(["set"], [PROMPT], [label], [None])], experiences, 2)["eval_set_pass1"]

    assert pass_at_1({"answer": "10", "validation": True}) == 0.5
    shaped = [scored_alone(trace, trace == RIGHT, 0.05)["reward"] for trace in (RIGHT, WRONG)]
    assert pass_at_1({"answer": "10"}) == pytest.approx(sum(shaped) / 2)


def test_recipe_keeps_the_weight_in_a_tie_and_group_norm_does_not(roll_out, trainer_code, url, tmp_path):
    def largest_advantage(source, estimator):
        experiences = roll_out(source, [WRONG, IDLE])
        for index, experience in enumerate(experiences):
            experience.index, experience.kl = [index], 0.0 * experience.action_mask
        maker = object.__new__(trainer_code[1])
        args = SimpleNamespace(
            rollout=SimpleNamespace(n_samples_per_prompt=2),
            reward=SimpleNamespace(
                clip_range=(-10, 10), overlong_buffer_len=None, stop_properly_penalty_coef=None
            ),
            algo=SimpleNamespace(advantage=SimpleNamespace(estimator=estimator, gamma=1.0)),
        )
        maker.strategy, maker.kl_ctl = SimpleNamespace(args=args), SimpleNamespace(value=0.0)
        maker.advantage_estimator = estimator
        return max(one.advantages.max().item() for one in maker.compute_advantages_and_returns(experiences))

    heavy = tmp_path / "heavy.py"
    heavy.write_text(
        "from libreward.openrlhf import RewardFunction\n"
        f"reward_func = RewardFunction(gold={str(GOLD_FILE)!r}, config={str(tiny_config())!r}, weight=0.5)"
    )
    arguments = recipe_arguments("openrlhf/grpo.sh")
    for estimator, ratio in [
        (arguments[arguments.index("--algo.advantage.estimator") + 1], 10),
        ("group_norm", 1),
    ]:
        assert largest_advantage(str(heavy), estimator) / largest_advantage(url, estimator) == pytest.approx(
            ratio, 0.01
        )
