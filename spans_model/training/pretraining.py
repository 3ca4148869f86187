"""Masked-language pre-training of a network's encoder on the domain's own text."""

import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForMaskedLM, AutoTokenizer, DataCollatorForLanguageModeling

from spans_model.config import Count, Positive, Section, TextConfig
from spans_model.network import Network
from spans_model.text.windows import Windower
from spans_model.training.trainer import (
    Progress,
    Rate,
    Schedule,
    mixed_precision,
    optimise,
    plan_batches,
)


class Pretraining(Section, frozen=True):
    steps: Count = 0
    batch_size: Positive = 32
    learning_rate: Rate = 2e-5


def pretrain(
    network: Network,
    texts: Sequence[str],
    settings: Pretraining,
    seed: int,
    on_progress: Progress,
    checkpoint: Path | None = None,
) -> None:
    folder = network.config.base.fetch()
    windower = Windower(folder, TextConfig(network.config.text.window_tokens))
    wanted = settings.steps * settings.batch_size
    chosen = random.Random(seed).sample(texts, min(wanted, len(texts)))
    rows = [window.ids for window in windower.split(map(windower.plain, chosen))]
    epochs = math.ceil(wanted / len(rows))
    schedule = Schedule(settings.learning_rate, epochs, batch_size=settings.batch_size, seed=seed)
    batches = plan_batches(rows, list(map(len, rows)), schedule)[: settings.steps]

    # The base's own prediction head, put on top of the encoder that is to learn.
    model = AutoModelForMaskedLM.from_pretrained(folder, dtype=torch.float32)
    encoder = network.encoder
    encoder = encoder.get_base_model() if isinstance(encoder, PeftModel) else encoder
    setattr(model, model.base_model_prefix, encoder)
    model.get_output_embeddings().weight = model.get_input_embeddings().weight
    collate = DataCollatorForLanguageModeling(AutoTokenizer.from_pretrained(folder))

    def summed_loss(batch: Sequence[list[int]], device: torch.device) -> Tensor:
        inputs = {k: v.to(device) for k, v in collate([{"input_ids": r} for r in batch]).items()}
        labels = inputs.pop("labels")
        masked = labels >= 0

        # The head is as wide as the vocabulary, so it sees only the tokens that it must guess.
        def keep_masked(module: Any, arguments: Any, output: Any) -> None:
            output.last_hidden_state = output.last_hidden_state[masked][None]

        with encoder.register_forward_hook(keep_masked), mixed_precision(device):
            logits = model(**inputs).logits[0]
        loss = functional.cross_entropy(logits.float(), labels[masked], reduction="sum")
        return loss * len(batch) / max(len(logits), 1)

    optimise(model, batches, summed_loss, schedule, on_progress, checkpoint)
