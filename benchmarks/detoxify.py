"""Plain Detoxify: through transformers, in float32. Its loading is never timed."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from benchmarks.bench import each_of

NAME = "unitary/toxic-bert"


def seconds_for(batches: Iterable[list[str]]) -> list[float]:
    import torch

    tokenizer, model = _loaded()

    @torch.inference_mode()
    def score(batch: list[str]) -> None:
        model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    score(["The first call is the slowest."])
    return each_of(score, batches)


@cache
def _loaded() -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model = AutoModelForSequenceClassification.from_pretrained(NAME, dtype="float32")
    return AutoTokenizer.from_pretrained(NAME), model.eval()
