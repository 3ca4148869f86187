"""Quality figures. F1 is that of SemEval-2021 Task 5."""

import random
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from spans_model.spans import Span, to_offsets

RESAMPLES = 1_000
CALIBRATION_BINS = 10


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


def share_covered(spans: Iterable[Span], by: Iterable[Span]) -> float:
    """Precision if `spans` are predicted, recall if gold. Nothing is covered only by nothing."""
    own, other = to_offsets(spans), to_offsets(by)
    return len(own & other) / len(own) if own else float(not other)


def span_quality(
    predicted: Sequence[Sequence[Span]], gold: Sequence[Sequence[Span]]
) -> SpanQuality:
    toxic: list[float] = []
    clean: list[float] = []
    for found, wanted in zip(predicted, gold, strict=True):
        (toxic if wanted else clean).append(span_f1(found, wanted))
    return SpanQuality(fmean(toxic + clean), mean_or_none(toxic), mean_or_none(clean))


def bootstrap_means(values: Sequence[float]) -> list[float]:
    """The means of resamples, in order. Seeded, so the same values give the same result."""
    chooser = random.Random(0)
    return sorted(fmean(chooser.choices(values, k=len(values))) for _ in range(RESAMPLES))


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


def calibration_error(scores: Sequence[float], toxic: Sequence[bool]) -> float | None:
    """The mean gap between score and share toxic, over equally wide bands of scores."""
    excess: dict[int, float] = defaultdict(float)
    for score, label in zip(scores, toxic, strict=True):
        excess[min(int(score * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += score - label
    return sum(map(abs, excess.values())) / len(scores) if scores else None


def mean_or_none(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
