"""verl's own config, reward loading, calling and advantage code, from its released package."""

import asyncio
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import torch
from support.ray_cluster import local_cluster
from support.serving import (
    APPLES,
    GOLD_FILE,
    GROUP,
    IDLE,
    RIGHT,
    WRONG,
    chat_model,
    recipe_arguments,
    scored_alone,
    scored_as_group,
    tiny_config,
    tiny_server,
)

import libreward
from libreward import dense

KWARGS = "+reward.custom_reward_function.reward_kwargs"
FIELDS = f"{KWARGS}.fields={{problem:question,solutions:solution}}"
OTHER_PROBLEM = "What is left of 3 times 4 after taking 2?"
ROW = {
    "data_source": "math",
    "reward_model": {"ground_truth": "10"},
    "extra_info": {"question": APPLES["problem"], "solution": APPLES["solutions"][0]},
    "raw_prompt": [{"role": "user", "content": APPLES["problem"]}],
}


def direct(trace):
    return scored_alone(trace, trace == RIGHT)


def arguments(recipe, *overrides):
    models = (f"actor_rollout_ref.model.path={chat_model()}", f"{KWARGS}.config={tiny_config()}")
    return recipe_arguments(f"verl/{recipe}", *models, *overrides)


def write_stock_parquet(folder):
    """Rows as verl's own scripts write them: for GSM8K, and for MATH with no problem or solution."""
    extra_infos = [
        {"index": 0, "question": APPLES["problem"], "answer": APPLES["solutions"][0]},
        {"index": 1},
    ]
    prompts = [ROW["raw_prompt"], [{"role": "user", "content": OTHER_PROBLEM}]]
    rows = [
        {
            "data_source": "math",
            "prompt": prompt,
            "reward_model": ROW["reward_model"],
            "extra_info": extra_info,
        }
        for prompt, extra_info in zip(prompts, extra_infos, strict=True)
    ]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "train.parquet")
    return f"data.train_files={folder}/train.parquet", f"data.val_files={folder}/train.parquet"


def configure(recipe, *overrides):
    """verl refuses here any key of the recipe that it does not know."""
    from hydra import compose, initialize_config_module

    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", arguments(recipe, *overrides))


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


def check_worker(*overrides):
    replies = rewards_from_worker(configure("grpo.sh", *overrides), [RIGHT, WRONG])
    assert [reply["reward_score"] for reply in replies] == [direct(RIGHT)["reward"], direct(WRONG)["reward"]]
    assert [reply["reward_extra_info"]["acc"] for reply in replies] == [1, 0]


@pytest.mark.parametrize(
    "overrides",
    [
        [FIELDS],
        [FIELDS, "reward.reward_manager.name=dapo"],
        [FIELDS, f"reward.custom_reward_function.path={libreward.__path__[0]}/verl.py"],
        [f"{KWARGS}.gold={GOLD_FILE}"],
    ],
    ids=["named-fields", "dapo", "by-path", "gold-file"],
)
def test_reward_worker_gets_our_scores(overrides):
    check_worker(*overrides)


def test_reward_worker_gets_the_servers_scores():
    with tiny_server("--gold", GOLD_FILE) as server:
        check_worker(f"{KWARGS}.url={server.url}", f"+{KWARGS}.config=null")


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


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ([f"{KWARGS}.fields.solutions=wroked"], "wroked"),
        ([f"{KWARGS}.wieght=1"], "wieght"),
        ([f"{KWARGS}.verifier=absent.verify"], "cannot load the verifier"),
        ([f"{KWARGS}.gold=absent.jsonl"], "absent.jsonl"),
        ([f"+{KWARGS}.config=absent.yaml"], "absent.yaml"),
        (["algorithm.norm_adv_by_std_in_grpo=true"], "step advantages need"),
        (["reward.custom_reward_function.path=mine.py"], "as the `verifier`"),
    ],
)
def test_the_launcher_finds_mistakes_that_verl_would_swallow(overrides, message, tmp_path):
    from libreward.adapters.verl.launch import check

    data = write_stock_parquet(tmp_path)
    check(configure("grpo.sh", *data))
    with pytest.raises(libreward.RewardError, match=message):
        check(configure("grpo_groups.sh", *data, *overrides))


def test_a_step_of_verls_trainer_gets_step_advantages_from_siblings(tmp_path):
    from verl.utils import hf_tokenizer

    (tmp_path / "traces.json").write_text(json.dumps(GROUP))
    small = [
        f"trainer.default_local_dir={tmp_path}",
        f"hydra.run.dir={tmp_path}",
        "trainer.n_gpus_per_node=1",
        "data.train_batch_size=2",
        "data.dataloader_num_workers=0",
        "reward.num_workers=1",
        "transfer_queue.backend.SimpleStorage.num_data_storage_units=1",
        "actor_rollout_ref.rollout.name=vllm",
        "actor_rollout_ref.rollout.n=4",
        "actor_rollout_ref.rollout.agent.num_workers=1",
        "actor_rollout_ref.rollout.log_prob_micro_batch_size_per_gpu=1",
        "actor_rollout_ref.actor.ppo_mini_batch_size=1",
        "actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu=1",
    ]
    command = [sys.executable, "-m", "libreward.verl"]
    command += arguments("grpo_groups.sh", *write_stock_parquet(tmp_path), *small)
    with local_cluster(tmp_path, 6, VERL_USE_EXTERNAL_MODULES="support.verl_without_gpu"):
        subprocess.run(command, check=True, timeout=600, cwd=tmp_path)
    rows, metrics = json.loads((tmp_path / "step.json").read_text())

    padding = [row for row in rows if row["key"].startswith("pad")]
    assert [row["advantages"] for row in padding] == [[0]] * 4
    tokenizer, groups = hf_tokenizer(chat_model()), {}
    for row in rows:
        if row not in padding:
            trace = dense.decode(tokenizer, row["responses"])
            groups.setdefault(row["key"].rsplit("_", 2)[0], {})[trace] = row

    def matches(group, problem):
        results = scored_as_group(GROUP, {"problem": problem}, steps=True)
        return all(
            sum(row["rm_scores"]) == pytest.approx(result["reward"])
            and row["advantages"]
            == pytest.approx(dense.token_advantages(tokenizer, row["responses"], result), abs=1e-6)
            for row, result in zip(map(group.get, GROUP), results, strict=True)
        )

    one, other = groups.values()
    problems = (APPLES["problem"], OTHER_PROBLEM)
    assert any(matches(one, first) and matches(other, second) for first, second in (problems, problems[::-1]))
    assert any(len(set(row["advantages"])) > 1 for row in rows)
    assert (metrics["libreward/acc"], metrics["libreward/flags/gold_free"]) == (0.5, 0)


def test_dense_agent_loop_puts_step_rewards_in_rm_scores():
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
    assert set(scores.nonzero().flatten().tolist()) <= set(ends)
    assert scores[ends].tolist() == pytest.approx([step["reward"] for step in result["step_rewards"]])
    assert fields["extra_fields"]["reward_extra_info"]["acc"] == 1

    mask = fields["response_mask"][None]
    _, returns = compute_gae_advantage_return(
        scores[None], torch.zeros(mask.shape), mask, config.algorithm.gamma, 1
    )
    assert returns[0, 0].item() == pytest.approx(result["reward"])
