"""Int8 scoring with ONNX Runtime, with no torch in the process."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime

from spans_model.artefact import Artefact
from spans_model.errors import ModelError
from spans_model.folders import build_once, cache_folder
from spans_model.runtimes import Outputs

GRAPH_FILE = "int8.onnx"
# Raise this when the export changes, so that cached graphs are built again.
GRAPH_VERSION = 2


class OnnxRuntime:
    description = "cpu, int8"
    batch_tokens = 8_000

    def __init__(self, artefact: Artefact, threads: int | None) -> None:
        folder = build_once(graph_folder(artefact), lambda to: _export(artefact, to))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Without this, int8 sums overflow on x86 CPUs that lack VNNI. Others are not affected.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE,
            options,
            providers=["CPUExecutionProvider"],
            # The fused kernel is several times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._pool = ThreadPoolExecutor(threads or _usable_cores())

    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        # Int8 scales activations over all it is given, so rows run together would shift each
        # other's scores. One row per core is as fast, and needs no padding.
        emissions, kinds, scores = zip(*self._pool.map(self._run, rows), strict=True)
        return _stacked(emissions), _stacked(kinds), np.concatenate(scores)

    def _run(self, row: Sequence[int]) -> list[np.ndarray]:
        return self._session.run(None, {"ids": np.array([row], dtype=np.int64)})


def graph_folder(artefact: Artefact) -> Path:
    return cache_folder() / "graphs" / f"{artefact.fingerprint()}-{GRAPH_VERSION}"


def _stacked(rows: Sequence[np.ndarray]) -> np.ndarray:
    longest = max(row.shape[1] for row in rows)
    stacked = np.zeros((len(rows), longest, rows[0].shape[2]), dtype=np.float32)
    for index, row in enumerate(rows):
        stacked[index, : row.shape[1]] = row[0]
    return stacked


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _export(artefact: Artefact, folder: Path) -> None:
    """Exporting needs torch, so a child process does it and takes the memory with it."""
    with TemporaryDirectory(dir=folder) as model:
        artefact.write(Path(model))
        child = subprocess.run(
            [sys.executable, "-Pm", "spans_model.runtimes.export", model, folder / GRAPH_FILE],
            capture_output=True,
            text=True,
            check=False,
        )
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise ModelError(f"Could not prepare the model for this CPU: {cause}")
