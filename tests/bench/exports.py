"""The model in the peers' formats. Each export takes a minute or so and is kept in the build folder."""

import hashlib
import platform
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from support import BUILD

from bench.workload import Workload


def padded(steps: list[list[int]]) -> dict[str, np.ndarray]:
    """The exported network's inputs. MPNet pads with token 1, and BERT heeds only the mask."""
    lengths = np.array([len(step) for step in steps])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.ones(mask.shape, np.int64)
    ids[mask] = np.concatenate(steps)
    return {"input_ids": ids, "attention_mask": mask.astype(np.int64)}


def _cached(workload: Workload, name: str, write: Callable[[Path], object]) -> Path:
    """The file `name` in a folder that appears only once `write` has finished."""
    model = hashlib.sha256(bytes(workload.model.resolve())).hexdigest()[:12]
    folder = BUILD / "bench-exports" / model / Path(name).stem
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (unfinished := Path(scratch, "export")).mkdir()
            write(unfinished / name)
            unfinished.rename(folder)
    return folder / name


class _MeanPooled(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        from transformers import AutoModel

        super().__init__()
        self.network = AutoModel.from_pretrained(folder)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.network(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        return torch.nn.functional.normalize((states * attention_mask[..., None]).sum(1))


def onnx_float32(workload: Workload) -> Path:
    def write(path: Path) -> None:
        warnings.filterwarnings("ignore", module="torch.onnx|transformers")  # The tracer's.
        example = {
            name: torch.from_numpy(array) for name, array in padded([[0, 7, 8, 9, 2], [0, 7, 2]]).items()
        }
        torch.onnx.export(
            _MeanPooled(workload.model).eval(),
            tuple(example.values()),
            path,
            input_names=list(example),
            dynamic_axes={name: {0: "steps", 1: "tokens"} for name in example},
            opset_version=17,
            dynamo=False,
        )

    return _cached(workload, "float32.onnx", write)


def onnx_int8(workload: Workload) -> Path:
    """Dynamic quantisation, which ONNX Runtime advises for transformers, after its own operator fusion."""
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    # Without VNNI its full-range products saturate, and the vectors are noise.
    seven_bits = platform.machine() == "x86_64" and "vnni" not in Path("/proc/cpuinfo").read_text()

    def write(path: Path) -> None:
        fused = optimize_model(str(onnx_float32(workload)), model_type="bert", opt_level=0)
        if all(opset.domain != "com.microsoft" for opset in fused.model.opset_import):
            fused.model.opset_import.add(domain="com.microsoft", version=1)
        options = {"DefaultTensorType": 1}  # Float: the fused operators defeat shape inference.
        quantize_dynamic(
            fused.model, path, ["MatMul"], per_channel=True, reduce_range=seven_bits, extra_options=options
        )

    return _cached(workload, "int7.onnx" if seven_bits else "int8.onnx", write)


def openvino_int8(workload: Workload) -> Path:
    """NNCF's recipe for transformers, with SmoothQuant, calibrated on steps of the last rollouts."""
    import nncf
    import openvino

    def write(path: Path) -> None:
        steps = [
            step.tokens for rollout in workload.rollouts[-8:] for step in workload.steps(rollout["trace"])
        ]
        samples = [padded([step]) for step in steps[:: max(1, len(steps) // 128)]]
        model = nncf.quantize(
            openvino.Core().read_model(onnx_float32(workload)),
            nncf.Dataset(samples),
            model_type=nncf.ModelType.TRANSFORMER,
            subset_size=len(samples),
        )
        openvino.save_model(model, path, compress_to_fp16=False)

    return _cached(workload, "openvino-int8.xml", write)
