"""The CUDA kernels compile. NVRTC needs no GPU; running them is the GPU check's job."""

import ctypes
from pathlib import Path

import pytest
import torch
from support import ROOT

FOUND = sorted(Path(torch.__file__).parent.parent.glob("nvidia/*/lib/libnvrtc.so.*"))


@pytest.mark.skipif(not FOUND, reason="this torch has no CUDA")
@pytest.mark.parametrize(("architecture", "half"), [(75, 1), (90, 0), (90, 1)])
@pytest.mark.parametrize("shape", ["-DWIDTH=768 -DHEAD_WIDTH=64", "-DWIDTH=384 -DHEAD_WIDTH=32"])
def test_the_kernels_compile(shape, architecture, half):
    nvrtc = ctypes.CDLL(str(FOUND[0]))
    source = (ROOT / "libreward/encoder/cuda/kernels.cu").read_bytes()
    options = f"-std=c++17 {shape} -DMAX_TOKENS=384 -DHALF={half} -arch=sm_{architecture}".encode().split()
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"kernels.cu", 0, None, None) == 0
    status = nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options))
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    assert status == 0, log.value.decode()
