"""Half-precision scoring with torch."""

import threading
from collections.abc import Sequence

import numpy as np
import torch

from spans_model.artefact import Artefact
from spans_model.batching import pad, stack
from spans_model.network import Network
from spans_model.runtimes import Outputs


class TorchRuntime:
    def __init__(
        self,
        artefact: Artefact,
        device: torch.device,
        batch_tokens: int = 32_000,
        text_workers: int = 0,
    ) -> None:
        plain = torch.float16 if device.type == "cuda" else torch.float32
        dtype = torch.bfloat16 if has_bfloat16(device) else plain
        self.description = f"{device}, {dtype}".replace("torch.", "")
        self.batch_tokens, self.text_workers = batch_tokens, text_workers
        self._device, self._turn = device, threading.Lock()
        self._network = Network.from_artefact(artefact).for_inference().to(device, dtype)

    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        try:
            return self._run(rows)
        except torch.OutOfMemoryError:
            if len(rows) == 1:
                raise
        # Outside the handler, whose traceback keeps the failed batch's memory.
        middle = len(rows) // 2
        emissions, kinds, scores = zip(self(rows[:middle]), self(rows[middle:]), strict=True)
        return stack(emissions), stack(kinds), np.concatenate(scores)

    @torch.inference_mode()
    def _run(self, rows: Sequence[Sequence[int]]) -> Outputs:
        ids, mask = (torch.from_numpy(array).to(self._device) for array in pad(rows))
        # One batch at a time holds activations. The device works on it while the next is sent.
        with self._turn:
            outputs = self._network(ids, mask)
        emissions, kinds, scores = (output.cpu().numpy() for output in outputs)
        return emissions, kinds, scores


def has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is slower than float32, so only the hardware's own counts."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
