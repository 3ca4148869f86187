"""The figures that `toxmark evaluate` reports."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from spans_model import metrics
from spans_model.metrics import mean_or_none
from spans_model.spans import Prediction, Span, to_offsets

# A comment is clean if at most this share of its raters found it toxic.
CLEAN_TOXICITY = 0.1
# Characters of gold span in a comment. 1-9 is about one word, and 10-17 about two.
SPAN_LENGTHS = {"0": 0, "1-9": 9, "10-17": 17, "18-25": 25, "26-58": 58, "59+": float("inf")}

Spans = Sequence[Span]


def evaluate(
    predictions: Sequence[Prediction],
    spans: Sequence[Spans] | None = None,
    toxic: Sequence[bool | None] | None = None,
    toxicity: Sequence[float | None] | None = None,
) -> dict[str, Any]:
    """Each figure that the given labels allow. A label of None is unknown and left out."""
    figures: dict[str, Any] = {
        "comments": len(predictions),
        "unreadable": fmean(not prediction.readable for prediction in predictions),
    }
    if spans is not None:
        figures |= _span_figures([prediction.spans for prediction in predictions], spans)
    if toxic is not None:
        known = [(p.score, t) for p, t in zip(predictions, toxic, strict=True) if t is not None]
        scores, labels = [score for score, _ in known], [label for _, label in known]
        figures["auc"] = metrics.auc(scores, labels)
        figures["calibration_error"] = metrics.calibration_error(scores, labels)
        for name, label in (("toxic_highlighted", True), ("harmless_highlighted", False)):
            figures[name] = _highlighted(predictions, [t is label for t in toxic])
    if toxicity is not None:
        clean = [share is not None and share <= CLEAN_TOXICITY for share in toxicity]
        figures["clean_highlighted"] = _highlighted(predictions, clean)
    return figures


def worst_errors(predicted: Sequence[Spans], gold: Sequence[Spans], count: int) -> list[int]:
    """The indexes of the lowest F1s; among equals, of the most characters in dispute."""
    errors = [
        (metrics.span_f1(found, wanted), -len(to_offsets(found) ^ to_offsets(wanted)), index)
        for index, (found, wanted) in enumerate(zip(predicted, gold, strict=True))
    ]
    return [index for f1, _, index in sorted(errors)[:count] if f1 < 1]


def _span_figures(predicted: Sequence[Spans], gold: Sequence[Spans]) -> dict[str, Any]:
    f1s = list(map(metrics.span_f1, predicted, gold))
    means = metrics.bootstrap_means(f1s)
    tail = len(means) // 40
    by_length: dict[str, list[float]] = {name: [] for name in SPAN_LENGTHS}
    for f1, wanted in zip(f1s, gold, strict=True):
        length = len(to_offsets(wanted))
        by_length[next(name for name, most in SPAN_LENGTHS.items() if length <= most)].append(f1)
    return {
        **asdict(metrics.span_quality(predicted, gold)),
        "precision": fmean(map(metrics.share_covered, predicted, gold)),
        "recall": fmean(map(metrics.share_covered, gold, predicted)),
        "f1_interval": [means[tail], means[-1 - tail]],
        "f1_by_span_length": {
            name: {"comments": len(own), "f1": mean_or_none(own)} for name, own in by_length.items()
        },
    }


def _highlighted(predictions: Sequence[Prediction], chosen: Sequence[bool]) -> float | None:
    return mean_or_none([bool(p.spans) for p, c in zip(predictions, chosen, strict=True) if c])
