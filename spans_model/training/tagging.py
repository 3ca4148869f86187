"""Train the tagger: CRF likelihood of each opinion, plus span kinds and the comment score."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from spans_model.batching import pad
from spans_model.network import Network
from spans_model.spans import KINDS
from spans_model.training.examples import NO_KIND, Example, Target, build_targets
from spans_model.training.trainer import Progress, Schedule, mixed_precision, optimise, plan_batches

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


def train_tagger(
    network: Network,
    examples: Sequence[Example],
    schedule: Schedule,
    on_progress: Progress,
    checkpoint: Path | None = None,
    after_epoch: Callable[[], None] | None = None,
) -> None:
    targets = build_targets(examples, network.config)
    batches = plan_batches(targets, [len(target.ids) for target in targets], schedule)
    loss = partial(_summed_loss, network)
    optimise(network, batches, loss, schedule, on_progress, checkpoint, after_epoch)


def _summed_loss(network: Network, batch: Sequence[Target], device: torch.device) -> Tensor:
    def padded(rows: Sequence[Sequence[int]]) -> list[Tensor]:
        return [torch.from_numpy(array).to(device) for array in pad(rows)]

    with mixed_precision(device):
        emissions, kind_logits, score_logits = network(*padded([target.ids for target in batch]))
    places, mask = padded([target.places for target in batch])
    tagged = (torch.arange(len(batch), device=device)[:, None], places)

    loss = functional.cross_entropy(
        kind_logits[tagged].transpose(1, 2),
        padded([target.kinds for target in batch])[0].masked_fill(mask == 0, NO_KIND),
        weight=kind_logits.new_tensor([KIND_WEIGHTS[kind] for kind in KINDS]),
        ignore_index=NO_KIND,
        reduction="sum",
    )

    loss += SCORE_WEIGHT * functional.binary_cross_entropy_with_logits(
        score_logits,
        score_logits.new_tensor([target.toxic or 0 for target in batch]),
        weight=score_logits.new_tensor([target.toxic is not None for target in batch]),
        reduction="sum",
    )

    opinions = [(row, *item) for row, t in enumerate(batch) for item in t.taggings.items()]
    if opinions:
        rows, taggings, shares = map(list, zip(*opinions, strict=True))
        tags, own = padded(taggings)
        own_emissions = emissions[tagged][rows, : tags.shape[1]]
        likelihood = network.crf(own_emissions, tags, own.bool(), reduction="none")
        loss -= (likelihood * likelihood.new_tensor(shares)).sum()
    return loss
