"""Gold data: the spans that a person confirmed on a comment."""

import hashlib
from collections.abc import Iterator

from django.db.models import QuerySet

from moderation.reviews.models import Decision, Review
from spans_model.spans import Span

HOLD_OUT_ONE_IN = 5

Gold = dict[str, tuple[Span, ...]]


def gold_reviews() -> QuerySet[Review]:
    """Current reviews. Removal with nothing marked (spam, say) tells nothing about spans."""
    current = Review.objects.filter(superseded_by=None)
    return current.exclude(decision=Decision.REMOVE, spans=[])


def count_gold_texts() -> int:
    return gold_reviews().values("comment__text").distinct().count()


def texts_and_spans(reviews: QuerySet[Review]) -> Iterator[tuple[str, tuple[Span, ...]]]:
    for text, spans in reviews.values_list("comment__text", "spans").iterator():
        yield text, tuple(Span(**span) for span in spans)


def split_gold(up_to_review: int) -> tuple[Gold, Gold]:
    """Texts to train on, and texts held out. Identical texts count once, as last reviewed."""
    training: Gold = {}
    held_out: Gold = {}
    for text, spans in texts_and_spans(gold_reviews().filter(pk__lte=up_to_review).order_by("pk")):
        (held_out if is_held_out(text) else training)[text] = spans
    return training, held_out


def is_held_out(text: str) -> bool:
    """Decided by the text alone, so that no model in a lineage has ever trained on it."""
    # The encoder ignores case and spacing, so texts that differ only there are copies.
    digest = hashlib.sha256(" ".join(text.casefold().split()).encode()).digest()
    return int.from_bytes(digest) % HOLD_OUT_ONE_IN == 0
