"""Toxmark's network used as a tutorial would: float32, batches of 32 in order, pytorch-crf."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoTokenizer

from spans_model.artefact import Artefact
from spans_model.network import Network
from spans_model.training.examples import Example
from spans_model.training.trainer import training_device

BATCH_SIZE = 32


class Plain:
    def __init__(self, artefact: Artefact) -> None:
        self._device, self._longest = training_device(), artefact.config.text.window_tokens
        self._tokenizer = AutoTokenizer.from_pretrained(artefact.config.base.fetch())
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.unk_token
        self.network = Network.from_artefact(artefact).to(self._device)

    @torch.inference_mode()
    def predict(self, texts: Sequence[str]) -> list[list[list[int]]]:
        """The offsets of each text's marked tokens."""
        found = []
        for _, ids, mask, offsets in self._batches(texts):
            rows = self.network.crf.decode(self.network(ids, mask)[0], mask.bool())
            for tags, places in zip(rows, offsets.tolist(), strict=True):
                found.append([place for tag, place in zip(tags, places, strict=False) if tag])
        return found

    def train(self, examples: Sequence[Example]) -> None:
        optimizer = torch.optim.AdamW(p for p in self.network.parameters() if p.requires_grad)
        self.network.train()
        for first, ids, mask, offsets in self._batches([example.text for example in examples]):
            tags = torch.zeros(ids.shape, dtype=torch.long)
            for row, example in enumerate(examples[first : first + BATCH_SIZE]):
                for span in example.labellings[0]:
                    starts, ends = offsets[row].T
                    tags[row, (starts < span.end) & (ends > span.start)] = 1
            emissions = self.network(ids, mask)[0]
            loss = -self.network.crf(emissions, tags.to(self._device), mask.bool(), "mean")
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            loss.item()

    def _batches(self, texts: Sequence[str]) -> Iterator[tuple[int, Any, Any, Any]]:
        for first in range(0, len(texts), BATCH_SIZE):
            encoded = self._tokenizer(
                list(texts[first : first + BATCH_SIZE]),
                padding=True,
                truncation=True,
                max_length=self._longest,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            ids, mask = (encoded[key].to(self._device) for key in ("input_ids", "attention_mask"))
            yield first, ids, mask, encoded["offset_mapping"]
