"""Hand each comment to one moderator at a time."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.accounts.models import User
from moderation.comments.models import Comment, Prediction
from moderation.errors import Conflict, Refusal
from moderation.learning.policy import Policy
from moderation.prepared import Prepared, Slot
from moderation.queue.choosing import Scope, choose_next, is_due, suits
from moderation.queue.models import QueueEntry

LEASE = timedelta(minutes=10)
MOST_LEASES = 20
WHOLE_QUEUE = Scope()

_COMMENT = Prepared(Comment.objects.select_related("entry__prediction").filter(pk=Slot("pk")))
_LOCKED_ENTRY = Prepared(QueueEntry.objects.select_for_update().filter(pk=Slot("pk")))
_LOCKED_USER = Prepared(User.objects.select_for_update(no_key=True).filter(pk=Slot("pk")))


def lease_next(moderator: User, ahead: bool = False, scope: Scope = WHOLE_QUEUE) -> Comment | None:
    """The comment the moderator already holds, or else the next. `ahead` always takes one more."""
    with transaction.atomic():
        moderator, held = _renew(moderator, scope)
        if ahead and len(held) >= MOST_LEASES:
            raise Conflict(f"You hold {MOST_LEASES} comments. Review one before taking another.")
        pk = held[0] if held and not ahead else _take(moderator, scope, can_hide=False)
        if pk is None:
            return None
        if pk in held:  # The API always gives the highlights.
            QueueEntry.objects.filter(pk=pk, unassisted=True).update(unassisted=False)
    return _COMMENT.first(pk=pk)


@transaction.atomic
def deal(moderator: User, size: int, scope: Scope, on_page: Sequence[int] = ()) -> list[int]:
    """For the review page: all that the moderator holds, topped up to `size`, oldest first.

    A lease that ran out on the page is renewed, unless someone else has taken the comment since.
    """
    now = timezone.now()
    lapsed = QueueEntry.objects.filter(pk__in=on_page, leased_to=moderator, leased_until__lte=now)
    lapsed.update(leased_until=now + LEASE)
    moderator, held = _renew(moderator, scope)
    while len(held) < size and (pk := _take(moderator, scope, can_hide=True)):
        held.append(pk)
    return held


@transaction.atomic
def lease_one(moderator: User, comment_id: int) -> None:
    entry = locked_entry(comment_id)
    if entry.holder_id != moderator.pk:
        check_undecided(entry, moderator)
        entry.sampled = entry.unassisted = False
        hand_to(moderator, entry)


def hand_to(moderator: User, entry: QueueEntry) -> None:
    now = timezone.now()
    entry.leased_to, entry.leased_at, entry.leased_until = moderator, now, now + LEASE
    entry.save_changes()
    Prediction.objects.filter(pk=entry.prediction_id or 0).update(shown=True)


def locked_entry(comment_id: int) -> QueueEntry:
    entry = _LOCKED_ENTRY.first(pk=comment_id)
    if entry is None:
        raise Refusal(f"There is no comment {comment_id}.")
    return entry


def check_undecided(entry: QueueEntry, moderator: User) -> None:
    """Raises unless the comment waits for a decision that this person is free to make."""
    if entry.review:
        raise Conflict(f"{entry.review.moderator.username} has already decided comment {entry.pk}.")
    if entry.holder_id not in (None, moderator.pk):
        raise Conflict(f"Another moderator is reviewing comment {entry.pk}.")
    if entry.escalated_at and not moderator.is_lead:
        raise Conflict(f"Comment {entry.pk} is escalated, so a lead decides it.")


def held_by(moderator: User) -> QuerySet[QueueEntry]:
    return QueueEntry.objects.filter(leased_to=moderator, leased_until__gt=timezone.now())


def _renew(moderator: User, scope: Scope) -> tuple[User, list[int]]:
    # Locking the user makes two requests from one person take turns.
    [moderator] = _LOCKED_USER.all(pk=moderator.pk)
    if scope != WHOLE_QUEUE or moderator.avoided_kinds:
        held_by(moderator).exclude(suits(moderator, scope)).update(leased_until=None)
    if not held_by(moderator).update(leased_until=timezone.now() + LEASE):
        return moderator, []
    return moderator, list(held_by(moderator).order_by("leased_at").values_list("pk", flat=True))


def _take(moderator: User, scope: Scope, can_hide: bool) -> int | None:
    policy = Policy.current()
    moderator.leases += 1
    if (entry := choose_next(moderator, scope, policy, timezone.now())) is None:
        return None
    moderator.save(update_fields=["leases"])
    # Without highlights there would be nothing to blur, and an urgent comment needs all help.
    can_hide &= not (moderator.blur or entry.escalated_at or entry.threat_since)
    entry.unassisted = can_hide and is_due(moderator.leases, policy.unassisted_percent)
    hand_to(moderator, entry)
    return entry.pk
