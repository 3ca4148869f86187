"""The training loop: seeded, batched by length, resumable from a checkpoint."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import get_linear_schedule_with_warmup

from spans_model.network import Network
from spans_model.training.examples import Target
from spans_model.training.loss import summed_loss
from spans_model.windows import batches_by_length

CHECKPOINT_SECONDS = 60
CRF_LEARNING_RATE_FACTOR = 20

# Called after each step with the steps done, the steps in all, and the loss per window.
Progress = Callable[[int, int, float], None]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    batch_tokens: int
    seed: int = 0


def train(
    network: Network,
    targets: Sequence[Target],
    schedule: Schedule,
    on_progress: Progress,
    checkpoint: Path | None = None,
) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    batches = _plan_batches(targets, schedule)
    parameters = network.trained_parameters()
    crf = [p for name, p in parameters.items() if name.startswith("crf.")]
    rest = [p for name, p in parameters.items() if not name.startswith("crf.")]
    optimizer = torch.optim.AdamW(rest, lr=schedule.learning_rate, fused=True)
    optimizer.add_param_group(
        {"params": crf, "lr": schedule.learning_rate * CRF_LEARNING_RATE_FACTOR}
    )
    rates = get_linear_schedule_with_warmup(optimizer, len(batches) // 16, len(batches))

    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        for name, parameter in parameters.items():
            parameter.data.copy_(state["parameters"][name])
        optimizer.load_state_dict(state["optimizer"])
        rates.load_state_dict(state["rates"])

    mean_batch_size = schedule.epochs * len(targets) / len(batches)
    saved_at = time.monotonic()
    for step in range(rates.last_epoch, len(batches)):
        # Seeding each step makes a resumed run draw the same dropout as an unbroken one.
        torch.manual_seed(schedule.seed * len(batches) + step)
        loss = summed_loss(network, batches[step], device)
        (loss / mean_batch_size).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            state = {
                "parameters": parameters,
                "optimizer": optimizer.state_dict(),
                "rates": rates.state_dict(),
            }
            torch.save(state, partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            saved_at = time.monotonic()
        on_progress(step + 1, len(batches), loss.item() / len(batches[step]))


def _plan_batches(targets: Sequence[Target], schedule: Schedule) -> list[list[Target]]:
    shuffler = random.Random(schedule.seed)
    batches = []
    for _ in range(schedule.epochs):
        shuffled = shuffler.sample(targets, len(targets))
        groups = list(batches_by_length([len(t.ids) for t in shuffled], schedule.batch_tokens))
        shuffler.shuffle(groups)
        batches += [[shuffled[index] for index in group] for group in groups]
    return batches
