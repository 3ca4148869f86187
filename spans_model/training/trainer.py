"""The training loop: seeded, batched by length, resumable from a checkpoint."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import torch
from msgspec import Meta
from torch import Tensor, nn
from transformers import get_constant_schedule, get_linear_schedule_with_warmup

from spans_model.batching import batches_by_length
from spans_model.config import Count, Positive, Section
from spans_model.runtimes.gpu import has_bfloat16

CHECKPOINT_SECONDS = 60
OPTIMIZERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adamw": lambda groups: torch.optim.AdamW(groups, fused=True),
    "adam": lambda groups: torch.optim.Adam(groups, fused=True),
    "radam": torch.optim.RAdam,
}

T = TypeVar("T")
Rate = Annotated[float, Meta(gt=0)]
# Called after each step with the steps done, the steps in all, and the loss per window.
Progress = Callable[[int, int, float], None]


class Schedule(Section, frozen=True):
    learning_rate: Rate
    epochs: Positive = 1
    classifier_learning_rate: Rate | None = None
    crf_learning_rate: Rate | None = None
    optimizer: Literal["adamw", "adam", "radam"] = "adamw"
    # A short warm-up, then down to zero. Otherwise the rates are constant.
    decay: bool = True
    dropout: bool = True
    batch_size: Positive = 32
    # If set, a batch has this many tokens instead of `batch_size` windows.
    batch_tokens: Count = 0
    # Keep the epoch with the best development F1 instead of the last.
    keep_best_epoch: bool = False
    seed: int = 0

    def rate_of(self, parameter: str) -> float:
        own = {"crf": self.crf_learning_rate, "tag_head": self.classifier_learning_rate}
        return own.get(parameter.partition(".")[0]) or self.learning_rate


def plan_batches(rows: Sequence[T], lengths: Sequence[int], schedule: Schedule) -> list[list[T]]:
    """Every epoch's batches, each of rows of like length. Epochs have equally many."""
    shuffler = random.Random(schedule.seed)
    batches = []
    for _ in range(schedule.epochs):
        order = sorted(shuffler.sample(range(len(rows)), len(rows)), key=lengths.__getitem__)
        if schedule.batch_tokens:
            budgeted = batches_by_length([lengths[i] for i in order], schedule.batch_tokens)
            groups = [order[group[0] : group[-1] + 1] for group in budgeted]
        else:
            size = schedule.batch_size
            groups = [order[first : first + size] for first in range(0, len(order), size)]
        shuffler.shuffle(groups)
        batches += [[rows[index] for index in group] for group in groups]
    return batches


def optimise(
    module: nn.Module,
    batches: Sequence[Sequence[T]],
    summed_loss: Callable[[Sequence[T], torch.device], Tensor],
    schedule: Schedule,
    on_progress: Progress,
    checkpoint: Path | None = None,
    after_epoch: Callable[[], None] | None = None,
) -> None:
    device = training_device()
    module.to(device).train()
    for layer in module.modules():
        if isinstance(layer, nn.Dropout):
            layer.train(schedule.dropout)
    parameters = {name: p for name, p in module.named_parameters() if p.requires_grad}
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in parameters.items():
        groups.setdefault(schedule.rate_of(name), []).append(parameter)
    optimizer = OPTIMIZERS[schedule.optimizer]([{"params": p, "lr": r} for r, p in groups.items()])
    rates = (
        get_linear_schedule_with_warmup(optimizer, len(batches) // 16, len(batches))
        if schedule.decay
        else get_constant_schedule(optimizer)
    )

    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        for name, parameter in parameters.items():
            parameter.data.copy_(state["parameters"][name])
        optimizer.load_state_dict(state["optimizer"])
        rates.load_state_dict(state["rates"])

    mean_batch_size = sum(map(len, batches)) / len(batches)
    saved_at = time.monotonic()
    for step in range(rates.last_epoch, len(batches)):
        # Seeding each step makes a resumed run draw the same dropout as an unbroken one.
        torch.manual_seed(schedule.seed * len(batches) + step)
        loss = summed_loss(batches[step], device)
        (loss / mean_batch_size).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
        if after_epoch and (step + 1) * schedule.epochs % len(batches) == 0:
            after_epoch()
        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            state = {
                "parameters": parameters,
                "optimizer": optimizer.state_dict(),
                "rates": rates.state_dict(),
            }
            torch.save(state, partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            saved_at = time.monotonic()
        on_progress(step + 1, len(batches), loss.item() / mean_batch_size)


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))
