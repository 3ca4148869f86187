"""Int8 scoring with ONNX Runtime, with no torch in the process."""

import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime

from spans_model.artefact import Artefact
from spans_model.batching import stack
from spans_model.errors import ModelError
from spans_model.folders import build_once, cache_folder, checksum
from spans_model.orphans import die_with_parent
from spans_model.runtimes import Outputs

GRAPH_FILE = "int8.onnx"
# Raise this when the export changes, so that cached graphs are built again.
GRAPH_VERSION = 2
_CPU_INFO = Path("/proc/cpuinfo")


class OnnxRuntime:
    description = "cpu, int8"
    batch_tokens, text_workers = 8_000, 0

    def __init__(self, artefact: Artefact, threads: int) -> None:
        folder = build_once(graph_folder(artefact), lambda to: _export(artefact, to), _is_whole)
        self._session = open_session(folder / GRAPH_FILE)
        self._pool = ThreadPoolExecutor(threads)

    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        # Int8 scales activations over all it is given, so rows run together would shift each
        # other's scores. One row per core is as fast, and needs no padding.
        each = self._pool.map(self._run, rows) if len(rows) > 1 else map(self._run, rows)
        emissions, kinds, scores = zip(*each, strict=True)
        return stack(emissions), stack(kinds), np.concatenate(scores)

    def _run(self, row: Sequence[int]) -> list[np.ndarray]:
        return self._session.run(None, {"ids": np.array([row], dtype=np.int64)})


def open_session(graph: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Int8 sums overflow on x86 CPUs that lack VNNI. The cure would halve the speed of the others.
    if not _has_vnni():
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel is several times slower than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )


def graph_folder(artefact: Artefact) -> Path:
    return cache_folder() / "graphs" / f"{artefact.fingerprint()}-{GRAPH_VERSION}"


def _has_vnni() -> bool:
    flags = _CPU_INFO.read_text().split() if _CPU_INFO.exists() else []
    return "avx512_vnni" in flags or ("avx_vnni" in flags and "avx512f" not in flags)


def _seal(folder: Path) -> Path:
    """An empty file named for the graph's checksum. A changed weight would load like any other."""
    return folder / f"{checksum([folder / GRAPH_FILE])}.sha256"


def _is_whole(folder: Path) -> bool:
    return _seal(folder).exists()


def _export(artefact: Artefact, folder: Path) -> None:
    """Exporting needs torch, so a child process does it and takes the memory with it."""
    with TemporaryDirectory(dir=folder) as model:
        artefact.write(Path(model))
        child = subprocess.run(
            [sys.executable, "-Pm", "spans_model.runtimes.export", model, folder / GRAPH_FILE],
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=die_with_parent,
        )
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise ModelError(f"Could not prepare the model for this CPU: {cause}")
    _seal(folder).touch()
