"""Gold data: the spans that a person confirmed on a comment."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import F, Max, QuerySet

from moderation.reviews.held_out import is_held_out
from moderation.reviews.models import CONFIRMED, Decision, Review
from spans_model.spans import Span, from_dicts


@dataclass(frozen=True, slots=True)
class Labelled:
    comment_id: int
    text: str
    spans: tuple[Span, ...]


def confirmed_reviews() -> QuerySet[Review]:
    """Each comment's current review. Removal with nothing marked (spam, say) tells nothing."""
    current = Review.objects.filter(comment__entry__review=F("pk"), origin__in=CONFIRMED)
    return current.exclude(decision=Decision.REMOVE, spans=[])


def gold_reviews() -> QuerySet[Review]:
    return confirmed_reviews().filter(comment__entry__disputed=False, moderator__teaches=True)


def last_review_id() -> int:
    return Review.objects.aggregate(last=Max("pk"))["last"] or 0


def count_gold_texts(most: int) -> int:
    """`most` if there are that many reviews, whose texts would be slow to compare."""
    if gold_reviews()[most - 1 :].exists():
        return most
    return gold_reviews().values("comment__text").distinct().count()


def labelled(reviews: QuerySet[Review]) -> Iterator[Labelled]:
    for pk, text, spans in reviews.values_list("comment_id", "comment__text", "spans").iterator():
        yield Labelled(pk, text, from_dicts(spans))


def split_gold(up_to_review: int) -> tuple[list[Labelled], list[Labelled]]:
    """Texts to train on, and texts held out. Identical texts count once, as last reviewed."""
    reviews = gold_reviews().filter(pk__lte=up_to_review).order_by("pk")
    training: list[Labelled] = []
    held_out: list[Labelled] = []
    for each in {each.text: each for each in labelled(reviews)}.values():
        (held_out if is_held_out(each.text) else training).append(each)
    return training, held_out
