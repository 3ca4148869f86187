"""The training loss: CRF likelihood of each opinion, plus span kinds and the comment score."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from spans_model.network import Network
from spans_model.spans import KINDS
from spans_model.training.examples import NO_KIND, Target
from spans_model.windows import pad

# The CRF's loss sums over a comment's tokens, so the other two are scaled to stand beside it.
SCORE_WEIGHT = 3.0
# Three in four labelled spans are insults; unweighted, the head calls everything one.
KIND_WEIGHTS = {
    "insult": 0.1,
    "threat": 0.5,
    "identity_attack": 0.3,
    "profanity": 0.4,
    "other": 0.2,
}


def summed_loss(network: Network, batch: Sequence[Target], device: torch.device) -> Tensor:
    def padded(rows: Sequence[Sequence[int]]) -> Tensor:
        return torch.from_numpy(pad(rows)[0]).to(device)

    ids, mask = (torch.from_numpy(array).to(device) for array in pad([t.ids for t in batch]))
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
        emissions, kind_logits, score_logits = network(ids, mask)

    kinds = padded([target.kinds for target in batch]).masked_fill(mask == 0, NO_KIND)
    loss = functional.cross_entropy(
        kind_logits.transpose(1, 2),
        kinds,
        weight=kind_logits.new_tensor([KIND_WEIGHTS[kind] for kind in KINDS]),
        ignore_index=NO_KIND,
        reduction="sum",
    )

    loss += SCORE_WEIGHT * functional.binary_cross_entropy_with_logits(
        score_logits,
        score_logits.new_tensor([bool(target.toxic) for target in batch]),
        weight=score_logits.new_tensor([target.toxic is not None for target in batch]),
        reduction="sum",
    )

    opinions = [(row, *item) for row, t in enumerate(batch) for item in t.taggings.items()]
    if opinions:
        rows, taggings, shares = map(list, zip(*opinions, strict=True))
        tags = padded(taggings)
        own = (rows, slice(tags.shape[1]))
        likelihood = network.crf(emissions[own], tags, mask[own].bool(), reduction="none")
        loss -= (likelihood * likelihood.new_tensor(shares)).sum()
    return loss


def _has_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is slower than float32, so only the hardware's own counts."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
