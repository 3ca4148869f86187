"""Half-precision scoring with torch."""

from collections.abc import Sequence

import torch

from spans_model.artefact import Artefact
from spans_model.batching import pad
from spans_model.network import Network
from spans_model.runtimes import Outputs


class TorchRuntime:
    batch_tokens = 32_000

    def __init__(self, artefact: Artefact, device: str, dtype: torch.dtype = torch.float16) -> None:
        self.description = f"{device}, {dtype}".replace("torch.", "")
        self._device = device
        self._network = Network.from_artefact(artefact).for_inference().to(device, dtype)

    @torch.inference_mode()
    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        ids, mask = (torch.from_numpy(array).to(self._device) for array in pad(rows))
        emissions, kinds, scores = (output.cpu().numpy() for output in self._network(ids, mask))
        return emissions, kinds, scores
