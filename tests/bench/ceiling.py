"""The speed of the network's four matrix products alone, which no encoder on these kernels can pass."""

import functools
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch

from bench.encoder import precisions, warm_encoder
from bench.timing import print_table, seconds_of
from bench.workload import Workload

Product = Callable[[], torch.Tensor]


def float_products(inputs: torch.Tensor, weights: torch.Tensor) -> list[Product]:
    products: list[Product] = [lambda: torch.nn.functional.linear(inputs, weights)]
    if inputs.is_cpu:
        packed = torch.ops.mkldnn._reorder_linear_weight(weights, len(inputs))
        products.append(lambda: torch.ops.mkldnn._linear_pointwise(inputs, packed, None, "none", [], ""))
    return products


def int8_products(inputs: torch.Tensor, weights: torch.Tensor) -> list[Product]:
    signed, weights = (inputs * 20).to(torch.int8), (weights * 20).to(torch.int8)
    unsigned = signed.to(torch.uint8)
    packed = torch.ops.onednn.qlinear_prepack(weights, list(inputs.shape))
    scales, zero_points = torch.ones(len(weights)), torch.zeros(len(weights), dtype=torch.int64)
    arguments = (unsigned, 1.0, 0, packed, scales, zero_points, None, 1.0, 0, torch.float32, "none", [], "")
    return [lambda: torch.ops.onednn.qlinear_pointwise(*arguments), lambda: torch._int_mm(signed, weights.T)]


def seconds_per_call(workload: Workload, product: Product) -> float:
    """On a CPU every thread runs products of its own, which is faster than sharing each one."""

    def repeat(count: int) -> None:
        torch.set_num_threads(1)
        for _ in range(count):
            product()
        if workload.on_gpu:
            torch.cuda.synchronize(workload.device)

    workers = 1 if workload.on_gpu else workload.threads
    with ThreadPoolExecutor(workers) as pool:

        def seconds(count: int) -> float:
            return seconds_of(lambda: list(pool.map(repeat, [count] * workers))) / (count * workers)

        seconds(1)
        count = 1 + int((0.02 if workload.on_gpu else 0.1) * min(1, workload.size) / (seconds(1) * workers))
        best = min(seconds(count) for _ in range(workload.rounds))
    torch.set_num_threads(workload.threads)
    return best


def seconds_per_token(workload: Workload, precision: str, shape: tuple[int, int]) -> float:
    """Of the best kernel and tile for one weight matrix."""
    dtype = torch.float32 if precision == "int8" else getattr(torch, precision)
    random = functools.partial(torch.randn, dtype=dtype, device=workload.device)
    products = int8_products if precision == "int8" else float_products
    return min(
        seconds_per_call(workload, product) / rows
        for rows in ((8192, 32768) if workload.on_gpu else (256, 1024))
        for product in products(random(rows, shape[1]), random(shape))
    )


def run(workload: Workload) -> None:
    network = json.loads((workload.model / "config.json").read_text())
    hidden, inner = network["hidden_size"], network["intermediate_size"]
    shapes = [(3 * hidden, hidden), (hidden, hidden), (inner, hidden), (hidden, inner)]
    tokens = [step.tokens for step in workload.distinct_steps]
    rows = []
    for precision in ("float16",) if workload.on_gpu else precisions(workload):
        layer = sum(seconds_per_token(workload, precision, shape) for shape in shapes)
        ceiling = 1 / (network["num_hidden_layers"] * layer)
        encoder = warm_encoder(workload, precision)
        ours = 0.0
        for _ in range(workload.rounds):
            encoder.encode(tokens)
            ours = max(ours, sum(map(len, tokens)) / encoder.seconds)
        rows.append([precision, f"{ceiling:,.0f}", f"{ours:,.0f}", f"{ours / ceiling:.0%}"])
    print_table("Matrix-product ceiling, in tokens/s", ["", "products alone", "libreward", "share"], rows)
