"""Our encoder at each precision beside its peers, on the same distinct steps."""

import functools
from collections.abc import Callable

import numpy as np
from support.encoder_probe import Encoder

from bench import runtimes
from bench.timing import counts_cpu_time, print_race, race, rates, seconds_of
from bench.transformer import TunedTransformer
from bench.workload import Workload


def precisions(workload: Workload) -> tuple[str, ...]:
    return ("float32", "float16") if workload.on_gpu else ("float32", "int8")


@functools.cache
def warm_encoder(workload: Workload, precision: str) -> Encoder:
    encoder = Encoder(str(workload.model), workload.device, precision, workload.threads)
    steps = workload.distinct_steps
    encoder.encode([step.tokens for step in (steps if workload.on_gpu else steps[:50])])
    return encoder


def run(workload: Workload) -> None:
    texts = [step.text.decode() for step in workload.distinct_steps]
    tokens = [step.tokens for step in workload.distinct_steps]
    vectors: dict[str, np.ndarray] = {}

    def time_peer(name: str, encode: Callable[[], np.ndarray]) -> float:
        return seconds_of(lambda: vectors.update({name: encode()}))

    def time_ours(name: str, precision: str) -> float:
        encoder = warm_encoder(workload, precision)
        with_conversions = time_peer(name, functools.partial(encoder.encode, tokens))
        seconds = with_conversions if counts_cpu_time() else encoder.seconds
        # sentence-transformers cannot be timed without its tokenizer, so ours counts too.
        return seconds + seconds_of(workload.text.count_steps, "\n".join(texts).encode())

    transformer = TunedTransformer(workload, texts)
    baseline = (
        f"sentence-transformers {'float16' if workload.on_gpu else 'float32'}, batch {transformer.batch_size}"
    )
    peers = {baseline: functools.partial(transformer.encode, texts)}
    for peer in runtimes.installed(workload, tokens):
        peers[str(peer)] = functools.partial(peer.encode, tokens)
    contenders = {name: functools.partial(time_peer, name, encode) for name, encode in peers.items()}
    for precision in precisions(workload):
        name = f"libreward {precision}"
        contenders[name] = functools.partial(time_ours, name, precision)

    times = race(contenders, workload.rounds)
    exact = vectors["libreward float32"].astype(np.float64)
    cosines = {name: f"{(exact * rows).sum(axis=1).mean():.5f}" for name, rows in vectors.items()}
    count = sum(map(len, tokens))
    columns = {"tokens/s": rates(count, times), "cosine to float32": cosines}
    print_race(
        f"Encoder of the config {workload.base}: {len(tokens):,} distinct steps, {count:,} tokens",
        times,
        baseline,
        **columns,
    )
