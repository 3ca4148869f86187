"""Half-precision scoring with torch."""

from collections.abc import Sequence

import torch

from spans_model.artefact import Artefact
from spans_model.network import Network
from spans_model.runtimes import Outputs
from spans_model.windows import pad


class TorchRuntime:
    batch_tokens = 32_000

    def __init__(self, artefact: Artefact, device: str) -> None:
        self.description = f"{device}, float16"
        self._device = device
        self._network = Network.from_artefact(artefact).for_inference().to(device, torch.float16)

    @torch.inference_mode()
    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        ids, mask = (torch.from_numpy(array).to(self._device) for array in pad(rows))
        emissions, kinds, scores = (output.cpu().numpy() for output in self._network(ids, mask))
        return emissions, kinds, scores
