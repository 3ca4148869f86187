"""Quality figures. F1 is that of SemEval-2021 Task 5."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from spans_model.spans import Span, to_offsets


@dataclass(frozen=True)
class SpanQuality:
    """Mean F1 over all comments, those with gold spans, and those without."""

    f1: float
    f1_toxic: float | None
    f1_clean: float | None


def span_f1(predicted: Iterable[Span], gold: Iterable[Span]) -> float:
    """F1 over one comment's character offsets. Nothing against nothing is 1."""
    found, wanted = to_offsets(predicted), to_offsets(gold)
    if not found and not wanted:
        return 1.0
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def span_quality(
    predicted: Sequence[Sequence[Span]], gold: Sequence[Sequence[Span]]
) -> SpanQuality:
    toxic: list[float] = []
    clean: list[float] = []
    for found, wanted in zip(predicted, gold, strict=True):
        (toxic if wanted else clean).append(span_f1(found, wanted))
    return SpanQuality(fmean(toxic + clean), mean_or_none(toxic), mean_or_none(clean))


def auc(scores: Sequence[float], toxic: Sequence[bool]) -> float | None:
    """The chance that a toxic comment outscores another one. None without both sorts."""
    others = sorted(score for score, label in zip(scores, toxic, strict=True) if not label)
    if not others:
        return None
    return mean_or_none(
        [
            (bisect_left(others, score) + bisect_right(others, score)) / (2 * len(others))
            for score, label in zip(scores, toxic, strict=True)
            if label
        ]
    )


def mean_or_none(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
