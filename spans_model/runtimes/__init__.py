"""The engines that run a network: ONNX Runtime on a CPU, torch on a GPU."""

import ctypes
import os
import sys
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from spans_model.artefact import Artefact

# ONNX Runtime reports its use to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

MOST_TEXT_WORKERS = 12

# Tag emissions and kind logits, padded to (rows, tokens, n), and a toxicity logit per row.
Outputs = tuple[np.ndarray, np.ndarray, np.ndarray]


class Runtime(Protocol):
    description: str
    batch_tokens: int
    # How many processes it takes to supply it with text. 0 if the caller's own keeps up.
    text_workers: int

    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs: ...


def default_model() -> str:
    return "accurate" if _has_gpu() else "fast"


def open_runtime(artefact: Artefact, threads: int | None) -> Runtime:
    cores = threads or _usable_cores()
    if _has_gpu():
        import torch

        from spans_model.runtimes.gpu import TorchRuntime

        workers = min(cores - 1, MOST_TEXT_WORKERS)
        return TorchRuntime(artefact, torch.device("cuda"), text_workers=workers)

    from spans_model.runtimes.cpu import OnnxRuntime

    return OnnxRuntime(artefact, cores)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _has_gpu() -> bool:
    # Asking the driver first keeps torch out of the memory of a machine without a GPU.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
