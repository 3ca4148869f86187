"""Take something back. The review stays in the history, and the comment waits again."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from moderation.accounts.models import User
from moderation.audit.models import Action, Event, record
from moderation.errors import Conflict
from moderation.queue.leasing import check_undecided, hand_to, locked_entry
from moderation.queue.models import QueueEntry, Skip
from moderation.reviews.models import Review
from moderation.reviews.second_opinions import second_review_of
from moderation.webhooks.models import Topic
from moderation.webhooks.publishing import publish


@transaction.atomic
def reopen(lead: User, comment_ids: Sequence[int]) -> int:
    """How many of them had a decision."""
    ids = _withdraw(Q(pk__in=comment_ids))
    Event.objects.bulk_create(
        Event(actor=lead, action=Action.REOPENED, comment_id=pk) for pk in ids
    )
    return len(ids)


@transaction.atomic
def undo(moderator: User, comment_id: int) -> None:
    """Take back one's own review, escalation or skip, and hold the comment again."""
    entry = locked_entry(comment_id)
    if entry.holder_id == moderator.pk:
        return
    second = entry.review and not entry.second_review_since and second_review_of(comment_id)
    if second and second.moderator_id == moderator.pk and second.checks_id == entry.review_id:
        entry.second_review_since, entry.disputed = timezone.now(), False
        _withdraw_copies(second)
    elif entry.review and entry.review.moderator_id == moderator.pk:
        if entry.disputed:
            raise Conflict(f"A second review of comment {comment_id} differs, so a lead decides.")
        _withdraw_copies(entry.review)
        _withdraw(Q(pk=comment_id))
        entry = locked_entry(comment_id)
    elif not (entry.second_review_since and entry.holder_id is None and _skipped(moderator, entry)):
        if _is_sole_escalator(moderator, entry):
            entry.escalated_at = None
        check_undecided(entry, moderator)
    Skip.objects.filter(moderator=moderator, comment=comment_id).delete()
    hand_to(moderator, entry)
    record(moderator, Action.UNDID, comment_id)


def _skipped(moderator: User, entry: QueueEntry) -> bool:
    return Skip.objects.filter(moderator=moderator, comment=entry.pk).exists()


def _is_sole_escalator(moderator: User, entry: QueueEntry) -> bool:
    events = Event.objects.filter(comment=entry.pk, action=Action.ESCALATED)
    since = events.filter(at__gte=entry.escalated_at) if entry.escalated_at else events.none()
    return set(since.values_list("actor", flat=True)) == {moderator.pk}


def _withdraw_copies(review: Review) -> None:
    _withdraw(Q(review__in=list(review.copies.values_list("pk", flat=True))))


def _withdraw(which: Q) -> list[int]:
    decided = QueueEntry.objects.filter(which, review__isnull=False).select_for_update()
    ids = list(decided.order_by("pk").values_list("pk", flat=True))
    QueueEntry.objects.filter(pk__in=ids).update(
        review=None,
        needs_person=True,
        second_review_since=None,
        disputed=False,
        leased_to=None,
        leased_until=None,
    )
    publish(Topic.REOPENED, {pk: {} for pk in ids})
    return ids
