"""A share of reviews is repeated by someone else, blind. A lead settles where they differ."""

from collections.abc import Mapping, Sequence
from typing import Any

from moderation.reviews.models import Review
from spans_model.metrics import span_f1
from spans_model.spans import from_dicts

# People rarely mark exactly the same characters, so this much overlap is agreement.
AGREEING_F1 = 0.5


def overlap(one: Sequence[Mapping[str, Any]], other: Sequence[Mapping[str, Any]]) -> float:
    """The F1 between two stored lists of spans."""
    return span_f1(from_dicts(one), from_dicts(other))


def agree(one: Review, other: Review) -> bool:
    return one.decision == other.decision and overlap(one.spans, other.spans) >= AGREEING_F1


def second_review_of(comment_id: int) -> Review | None:
    return Review.objects.filter(comment=comment_id, checks__isnull=False).last()
