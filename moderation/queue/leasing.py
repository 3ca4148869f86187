"""Hand each comment to one moderator at a time."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from moderation.accounts.models import User
from moderation.comments.models import Comment, Prediction
from moderation.errors import Conflict
from moderation.learning.policy import Policy
from moderation.queue.choosing import choose_next, is_due
from moderation.queue.models import QueueEntry

LEASE = timedelta(minutes=10)
MOST_LEASES = 20


def lease_next(moderator: User, ahead: bool = False, can_hide: bool = False) -> Comment | None:
    """The comment the moderator already holds, or else the next. `ahead` always takes one more.

    `can_hide` says that the caller will show no highlights if the entry is `unassisted`.
    """
    with transaction.atomic():
        # Locking the user makes two requests from one person take turns.
        moderator = User.objects.select_for_update(no_key=True).get(pk=moderator.pk)
        now = timezone.now()
        held = QueueEntry.objects.filter(leased_to=moderator, leased_until__gt=now)
        if ahead and held.count() >= MOST_LEASES:
            raise Conflict(f"You hold {MOST_LEASES} comments. Review one before taking another.")

        entry = None if ahead else held.select_for_update().order_by("leased_at").first()
        if entry is None:
            policy = Policy.current()
            moderator.leases += 1
            if (entry := choose_next(moderator, policy, now)) is None:
                return None
            moderator.save(update_fields=["leases"])
            entry.leased_to, entry.leased_at = moderator, now
            entry.unassisted = is_due(moderator.leases, policy.unassisted_percent)
            Prediction.objects.filter(queueentry=entry).update(shown=True)
        entry.unassisted &= can_hide
        entry.leased_until = now + LEASE
        entry.save()
    return Comment.objects.select_related("entry__prediction", "upload").get(pk=entry.pk)
