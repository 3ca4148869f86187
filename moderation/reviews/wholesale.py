"""Decide many comments at once: copies of a text, a lead's selection, a rule's, a file's."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from moderation.accounts.models import User
from moderation.bulk import in_chunks
from moderation.queue.models import ESCALATED, SCORED, QueueEntry, not_leased
from moderation.reviews.models import Origin, Review
from moderation.webhooks.models import Topic
from moderation.webhooks.publishing import publish

MOST_COPIES = 1_000


@transaction.atomic
def decide_free(reviews: Sequence[Review], only: Q | None = None, quietly: bool = False) -> int:
    """Store those whose comments are undecided and that nobody else has on screen."""
    deciders = {review.moderator_id for review in reviews if review.origin != Origin.RULE}
    free = QueueEntry.objects.filter(
        not_leased(timezone.now()) | Q(leased_to__in=deciders),
        only or Q(),
        pk__in=[review.comment_id for review in reviews],
        review=None,
    )
    ids = set(free.select_for_update().order_by("pk").values_list("pk", flat=True))
    stored = Review.objects.bulk_create(review for review in reviews if review.comment_id in ids)
    newest = Review.objects.filter(comment=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    QueueEntry.objects.filter(pk__in=ids).update(
        review=Subquery(newest), escalated_at=None, leased_to=None, leased_until=None
    )
    if not quietly:
        announce(stored)
    return len(stored)


def decide_in_bulk(lead: User, comment_ids: Sequence[int], decision: str, reason: str) -> int:
    reviews = [
        Review(
            comment_id=pk,
            moderator=lead,
            spans=[],
            decision=decision,
            reason=reason,
            origin=Origin.BULK,
        )
        for pk in comment_ids
    ]
    return sum(map(decide_free, in_chunks(reviews)))


def copies_of(entry: QueueEntry) -> QuerySet[QueueEntry]:
    """The undecided ones."""
    same = QueueEntry.objects.filter(SCORED, text_key=entry.text_key, characters=entry.characters)
    return same.filter(~ESCALATED, review=None, comment__text=entry.comment.text).exclude(
        pk=entry.pk
    )


def decide_copies(review: Review, entry: QueueEntry) -> None:
    copies = [
        Review(
            comment_id=pk,
            moderator=review.moderator,
            spans=review.spans,
            decision=review.decision,
            reason=review.reason,
            origin=Origin.COPY,
            copy_of=review,
        )
        for pk in copies_of(entry).values_list("pk", flat=True)[:MOST_COPIES]
    ]
    decide_free(copies, ~ESCALATED)


def announce(reviews: Sequence[Review]) -> None:
    details = {
        each.comment_id: {
            "review": each.pk,
            "decision": each.decision,
            "reason": each.reason,
            "spans": each.spans,
            "origin": each.origin,
        }
        for each in reviews
    }
    publish(Topic.DECIDED, details)
