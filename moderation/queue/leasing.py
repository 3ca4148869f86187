"""Hand each waiting comment to one moderator at a time, riskiest first."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from moderation.accounts.models import User
from moderation.comments.models import Comment, Prediction
from moderation.errors import Conflict
from moderation.queue.models import WAITING, QueueEntry, not_leased

LEASE = timedelta(minutes=10)
MOST_LEASES = 20


def lease_next(moderator: User, ahead: bool = False) -> Comment | None:
    """The comment the moderator already holds, or else the next. `ahead` always takes one more."""
    with transaction.atomic():
        # Locking the user makes two requests from one person take turns.
        User.objects.select_for_update(no_key=True).filter(pk=moderator.pk).exists()
        now = timezone.now()
        held = QueueEntry.objects.filter(leased_to=moderator, leased_until__gt=now)
        if ahead and held.count() >= MOST_LEASES:
            raise Conflict(f"You hold {MOST_LEASES} comments. Review one before taking another.")

        entry = None if ahead else held.select_for_update().order_by("leased_at").first()
        if entry is None:
            free = QueueEntry.objects.filter(WAITING, not_leased(now))
            entry = free.select_for_update(skip_locked=True).order_by("-priority", "pk").first()
            if entry is None:
                return None
            entry.leased_to, entry.leased_at = moderator, now
            Prediction.objects.filter(queueentry=entry).update(shown=True)
        entry.leased_until = now + LEASE
        entry.save(update_fields=["leased_to", "leased_at", "leased_until"])
    return Comment.objects.select_related("entry__prediction", "upload").get(pk=entry.pk)
