"""The figures that `toxmark evaluate` reports."""

from collections.abc import Sequence
from dataclasses import asdict

from spans_model.metrics import auc, mean_or_none, span_quality
from spans_model.spans import Prediction, Span

# A comment is clean if at most this share of its raters found it toxic.
CLEAN_TOXICITY = 0.1


def evaluate(
    predictions: Sequence[Prediction],
    spans: Sequence[Sequence[Span]] | None = None,
    toxic: Sequence[bool | None] | None = None,
    toxicity: Sequence[float | None] | None = None,
) -> dict[str, float | None]:
    """Each figure that the given labels allow. A label of None is unknown and left out."""
    figures: dict[str, float | None] = {"comments": len(predictions)}
    if spans is not None:
        figures |= asdict(span_quality([p.spans for p in predictions], spans))
    if toxic is not None:
        known = [(p.score, t) for p, t in zip(predictions, toxic, strict=True) if t is not None]
        figures["auc"] = auc([score for score, _ in known], [label for _, label in known])
        for name, label in (("toxic_highlighted", True), ("harmless_highlighted", False)):
            figures[name] = _highlighted(predictions, [t is label for t in toxic])
    if toxicity is not None:
        clean = [share is not None and share <= CLEAN_TOXICITY for share in toxicity]
        figures["clean_highlighted"] = _highlighted(predictions, clean)
    return figures


def _highlighted(predictions: Sequence[Prediction], chosen: Sequence[bool]) -> float | None:
    return mean_or_none([bool(p.spans) for p, c in zip(predictions, chosen, strict=True) if c])
