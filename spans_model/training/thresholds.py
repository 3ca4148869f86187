"""Choose a model's thresholds on development data."""

from itertools import product
from statistics import fmean

from spans_model.artefact import Thresholds
from spans_model.decoding import decode
from spans_model.errors import ModelError
from spans_model.metrics import span_quality
from spans_model.tagger import Tagger
from spans_model.training.public_data import PublicData

# The share of the task's test comments that have no span. Development F1 is weighted to match.
SHARE_WITHOUT_SPANS = 0.2
GRID = tuple(
    Thresholds(*values)
    for values in product(
        (0.3, 0.5, 0.7), (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5), (0.6, 0.7, 0.8)
    )
)


def choose_thresholds(
    tagger: Tagger, data: PublicData, clean_limit: float
) -> tuple[Thresholds, dict[str, float]]:
    """The thresholds with the best F1 that highlight at most `clean_limit` of clean comments."""
    gold = list(data.development_spans.values())
    texts = [*data.development_spans, *data.development_clean]
    readings = tagger.read(texts)
    allowed = []
    for thresholds in GRID:
        spans = [decode(*pair, thresholds).spans for pair in zip(texts, readings, strict=True)]
        quality = span_quality(spans[: len(gold)], gold)
        f1 = (1 - SHARE_WITHOUT_SPANS) * (quality.f1_toxic or 0) + SHARE_WITHOUT_SPANS * (
            quality.f1_clean or 0
        )
        figures = {
            "f1": round(f1, 4),
            "clean_highlighted": round(fmean(map(bool, spans[len(gold) :])), 4),
        }
        if figures["clean_highlighted"] <= clean_limit:
            allowed.append((thresholds, figures))
    if not allowed:
        raise ModelError(f"No thresholds keep highlights under {clean_limit:.1%} of clean text.")
    return max(allowed, key=lambda option: option[1]["f1"])
