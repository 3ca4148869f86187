"""Put a comment off, for later or for a lead. Neither says anything about its spans."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from moderation.accounts.models import User
from moderation.audit.models import Action, record
from moderation.queue.leasing import check_undecided, locked_entry
from moderation.queue.models import QueueEntry, Skip
from moderation.reviews.submitting import check_spans, stored_spans
from moderation.webhooks.models import Topic
from moderation.webhooks.publishing import publish
from spans_model.spans import Span

SKIPPED_FOR = timedelta(minutes=15)


@transaction.atomic
def skip(moderator: User, comment_id: int) -> None:
    entry = locked_entry(comment_id)
    skips = Skip.objects.filter(moderator=moderator, comment=comment_id, until__gt=timezone.now())
    if not skips.exists() or entry.leased_to_id == moderator.pk:
        _set_aside(moderator, entry)
        record(moderator, Action.SKIPPED, comment_id)


@transaction.atomic
def escalate(moderator: User, comment_id: int, note: str = "", spans: Sequence[Span] = ()) -> None:
    """`spans` are the moderator's edits so far, from which the lead starts."""
    entry = locked_entry(comment_id)
    check_spans(spans, entry.characters)
    is_theirs = entry.leased_to_id == moderator.pk
    if entry.escalated_at and not is_theirs:
        return
    if entry.second_review_since and is_theirs:
        # They could not know that it was decided, and their doubt is worth a lead's time.
        entry.review, entry.second_review_since = None, None
        publish(Topic.REOPENED, {comment_id: {}})
    check_undecided(entry, moderator)
    entry.escalated_at = entry.escalated_at or timezone.now()
    _set_aside(moderator, entry)
    record(moderator, Action.ESCALATED, comment_id, note=note, spans=stored_spans(spans))
    publish(Topic.ESCALATED, {comment_id: {"by": moderator.username}})


def bring_back_skipped(moderator: User) -> None:
    Skip.objects.filter(moderator=moderator).delete()


def _set_aside(moderator: User, entry: QueueEntry) -> None:
    now = timezone.now()
    Skip.objects.filter(moderator=moderator, until__lte=now).delete()
    Skip.objects.create(moderator=moderator, comment_id=entry.pk, until=now + SKIPPED_FOR)
    if entry.leased_to_id == moderator.pk:
        entry.release()
    entry.needs_person = True
    entry.save_changes()
