"""A local Ray cluster with two workers, one of which is killed midway."""

import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pyarrow
import pyarrow.parquet
import pytest
from libreward.binding.scorer import _device_under_ray
from libreward.trl import ProcessReward
from stress.tiny_model import write_tiny_config
from support.ray_cluster import local_cluster
from support.serving import APPLES, GOLD_FILE, PROMPT, TOKEN, tiny_config, tiny_scorer

import libreward

pytestmark = pytest.mark.long

TRACES = [f"The bags hold {i} apples.\u2028The answer is {i % 12}." for i in range(48)]


@pytest.fixture(scope="module")
def ray(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("home"), cpus=4, gpus=1) as module:
        yield module


@pytest.fixture(scope="module")
def expected():
    rollouts = [APPLES | {"trace": trace, "outcome": trace.endswith(" 10.")} for trace in TRACES]
    return tiny_scorer().score(rollouts)


@pytest.fixture
def fatal_verifier(tmp_path):
    """Notes each process that calls it, and kills the first one that reaches the middle rollout."""
    middle = TRACES[len(TRACES) // 2]

    def verify(trace, answer):
        (tmp_path / f"{os.getpid()}.pid").touch()
        if trace == middle and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return trace.endswith(f" {answer}.")

    yield verify
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("*.pid"))) >= 2


@pytest.mark.parametrize("name", ["rollouts.jsonl", "rollouts.parquet"])
def test_ray_data_gives_the_results_of_one_process(ray, expected, fatal_verifier, tmp_path, name):
    from libreward.ray import score_dataset

    rows = [{"id": "apples", "completion": trace} for trace in TRACES]
    lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    (tmp_path / "rollouts.jsonl").write_text("\ufeff" + "\r\n\r\n".join(lines))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "rollouts.parquet")
    settings = {
        "gold": GOLD_FILE,
        "fields": {"trace": "completion"},
        "verifier": fatal_verifier,
        "config": tiny_config(),
    }
    scored = score_dataset(tmp_path / name, workers=2, cpus_per_worker=1, batch_size=4, **settings).take_all()
    assert [json.loads(row["result"]) for row in scored] == expected
    assert [row["reward"] for row in scored] == [result["reward"] for result in expected]


def test_ray_data_keeps_scattered_groups_whole_and_the_rows_in_order(ray, tmp_path):
    from libreward.ray import score_dataset

    # Groups of 6, in batches of 4. The first rows have none.
    rows = [APPLES | {"trace": trace, "uid": None if i < 6 else i % 7} for i, trace in enumerate(TRACES)]
    expected = tiny_scorer().score(row | {"group": row["uid"]} for row in rows)
    source = ray.data.from_items(rows, override_num_blocks=5)
    settings = {"fields": {"group": "uid"}, "config": tiny_config()}
    scored = score_dataset(source, workers=2, cpus_per_worker=1, batch_size=4, **settings).take_all()
    assert scored == [{"reward": result["reward"], "result": json.dumps(result)} for result in expected]


def test_ray_serve_gives_the_rewards_of_one_process(ray, expected, fatal_verifier):
    from libreward.ray import deployment
    from ray import serve

    with pytest.raises(libreward.ConfigError, match="give a token"):
        deployment(gold=GOLD_FILE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve.start(http_options={"host": "127.0.0.1", "port": port})
    try:
        app = deployment(
            replicas=2,
            cpus_per_replica=0.5,
            token=TOKEN,
            gold=GOLD_FILE,
            verifier=fatal_verifier,
            config=tiny_config(),
        )
        serve.run(app, route_prefix="/reward")
        reward = ProcessReward(url=f"http://127.0.0.1:{port}/reward/{TOKEN}", outcome=True, siblings=False)
        with ThreadPoolExecutor(8) as pool:
            rewards = list(pool.map(lambda trace: reward([PROMPT], [trace])[0], TRACES))
        assert rewards == [result["reward"] for result in expected]
        with pytest.raises(libreward.ServerError, match="401"):
            ProcessReward(url=f"http://127.0.0.1:{port}/reward")([PROMPT], ["x"])
    finally:
        serve.shutdown()


def test_auto_follows_what_a_worker_asked_ray_for(ray, tmp_path):
    config = write_tiny_config(tmp_path)

    class Worker:
        def device_and_threads(self):
            # From a thread of its own, as verl calls a reward.
            device = ThreadPoolExecutor().submit(_device_under_ray, "auto").result()
            scorers = [libreward.Scorer(config, "cpu")]
            before = len(os.listdir("/proc/self/task"))
            scorers.append(libreward.Scorer(config, "cpu"))
            return device, len(os.listdir("/proc/self/task")) - before

    def ask(**resources):
        worker = ray.remote(Worker).options(**resources).remote()
        return ray.get(worker.device_and_threads.remote())

    assert ask() == ("cpu", 1)
    assert ask(num_gpus=1, num_cpus=2) == ("auto", min(2, len(os.sched_getaffinity(0))))
    assert _device_under_ray("auto") == "auto", "the driver is no worker"
