"""verl's own config, reward loading, calling and advantage code, from its released package."""

import asyncio
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from support.serving import (
    APPLES,
    GOLD_FILE,
    IDLE,
    RIGHT,
    WRONG,
    chat_model,
    recipe_arguments,
    running_server,
)

import libreward

pytestmark = pytest.mark.long

KWARGS = "+reward.custom_reward_function.reward_kwargs"
FIELDS = f"{KWARGS}.fields={{problem:question,solutions:solution}}"
ROW = {
    "data_source": "math",
    "reward_model": {"ground_truth": "10"},
    "extra_info": {"question": APPLES["problem"], "solution": APPLES["solutions"][0]},
    "raw_prompt": [{"role": "user", "content": APPLES["problem"]}],
}


@pytest.fixture(scope="module")
def direct():
    scorer = libreward.Scorer()
    return lambda trace: scorer.score([APPLES | {"trace": trace, "outcome": trace == RIGHT}], steps=True)[0]


def configure(recipe, *overrides):
    """verl refuses here any key of the recipe that it does not know."""
    from hydra import compose, initialize_config_module

    arguments = recipe_arguments(f"verl/{recipe}", f"actor_rollout_ref.model.path={chat_model()}", *overrides)
    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", arguments)


def rewards_from_worker(config, traces):
    from verl import DataProto
    from verl.experimental.reward_loop.reward_loop import RewardLoopWorker

    async def run():
        worker = RewardLoopWorker(config)
        tokens = worker.input_tokenizer(
            [f"{trace}<|im_end|>" for trace in traces], padding=True, return_tensors="pt"
        )
        tensors = {"responses": tokens["input_ids"], "attention_mask": tokens["attention_mask"]}
        rows = {
            name: np.array([ROW[name]] * len(traces))
            for name in ("data_source", "reward_model", "extra_info")
        }
        return await worker.compute_score_batch(DataProto.from_dict(tensors, rows))

    return asyncio.run(run())


def check_worker(direct, *overrides):
    replies = rewards_from_worker(configure("grpo.sh", *overrides), [RIGHT, WRONG])
    assert [reply["reward_score"] for reply in replies] == [direct(RIGHT)["reward"], direct(WRONG)["reward"]]
    assert [reply["reward_extra_info"]["acc"] for reply in replies] == [1, 0]


@pytest.mark.parametrize(
    "overrides",
    [
        [FIELDS],
        [FIELDS, "reward.reward_manager.name=dapo"],
        [FIELDS, f"reward.custom_reward_function.path={libreward.__path__[0]}/verl.py"],
        [f"{KWARGS}.gold={GOLD_FILE}", f"{KWARGS}.fields.problem=question"],
    ],
    ids=["named-fields", "dapo", "by-path", "gold-file"],
)
def test_reward_worker_gets_our_scores(direct, overrides):
    check_worker(direct, *overrides)


def test_reward_worker_gets_the_servers_scores(direct):
    with running_server("--gold", GOLD_FILE) as server:
        check_worker(direct, f"{KWARGS}.url={server.url}", f"{KWARGS}.fields.problem=question")


def test_verls_own_verifier_gives_the_outcome(monkeypatch):
    monkeypatch.setitem(ROW, "data_source", "openai/gsm8k")
    config = configure(
        "grpo.sh", FIELDS, f"{KWARGS}.verifier='verl.utils.reward_score:default_compute_score'"
    )
    replies = rewards_from_worker(config, [RIGHT, "#### 10"])
    assert [reply["reward_extra_info"]["acc"] for reply in replies] == [0, 1]


def test_recipe_keeps_the_weight_in_a_tie_and_verls_default_does_not():
    from verl.trainer.ppo.core_algos import get_adv_estimator_fn

    def largest_advantage(replies, algorithm):
        advantages, _ = get_adv_estimator_fn(algorithm.adv_estimator)(
            torch.tensor([[reply["reward_score"]] for reply in replies]),
            torch.ones(len(replies), 1),
            np.zeros(len(replies)),
            norm_adv_by_std_in_grpo=algorithm.norm_adv_by_std_in_grpo,
        )
        return advantages.max().item()

    configs = [configure("grpo.sh", FIELDS, f"{KWARGS}.weight={weight}") for weight in (0.5, 0.05)]
    heavy, light = (rewards_from_worker(config, [WRONG, IDLE]) for config in configs)
    default = configure("grpo.sh", "algorithm.norm_adv_by_std_in_grpo=true")
    for algorithm, ratio in [(configs[0].algorithm, 10), (default.algorithm, 1)]:
        assert largest_advantage(heavy, algorithm) / largest_advantage(light, algorithm) == pytest.approx(
            ratio, 0.01
        )


def test_dense_agent_loop_puts_step_rewards_in_rm_scores(direct):
    from hydra.utils import instantiate
    from omegaconf import OmegaConf
    from verl.experimental.agent_loop.agent_loop import DictConfigWrap
    from verl.trainer.ppo.core_algos import compute_gae_advantage_return
    from verl.utils import hf_tokenizer
    from verl.utils.dataset.rl_dataset import RLHFDataset
    from verl.workers.rollout.replica import TokenOutput

    config, tokenizer = configure("ppo_dense.sh", FIELDS), hf_tokenizer(chat_model())
    agent = config.actor_rollout_ref.rollout.agent
    [entry] = OmegaConf.load(agent.agent_loop_config_path)
    assert entry.name == agent.default_agent_loop
    ids = tokenizer.encode(RIGHT + "<|im_end|>")

    async def generate(**_):
        return TokenOutput(token_ids=ids)

    async def run():
        loop = instantiate(
            entry,
            trainer_config=DictConfigWrap(config),
            data_config=DictConfigWrap(config.data),
            server_manager=SimpleNamespace(generate=generate),
            tokenizer=tokenizer,
            processor=None,
            dataset_cls=RLHFDataset,
        )
        return await loop.run({}, **ROW)

    fields, result = asyncio.run(run()).as_dict(), direct(RIGHT)
    scores = fields["rm_scores"]
    ends = [i for i, token in enumerate(ids) if tokenizer.decode(token) == "."]
    ends[-1] = len(ids) - 1
    assert scores.nonzero().flatten().tolist() == ends
    assert scores[ends].tolist() == pytest.approx([step["reward"] for step in result["step_rewards"]])
    assert fields["extra_fields"]["reward_extra_info"]["acc"] == 1

    mask = fields["response_mask"][None]
    _, returns = compute_gae_advantage_return(
        scores[None], torch.zeros(mask.shape), mask, config.algorithm.gamma, 1
    )
    assert returns[0, 0].item() == pytest.approx(result["reward"])
