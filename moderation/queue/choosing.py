"""Which comment a moderator gets next."""

import random
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet

from moderation.accounts.models import User
from moderation.learning.policy import Order, Policy
from moderation.queue.models import WAITING, QueueEntry, not_leased
from moderation.reviews.models import Review

# Nobody who joins a one-person team should find a year of second reviews waiting.
SECOND_REVIEW_WAIT = timedelta(days=7)
RANDOM_TRIES = 200
MOST_UNCERTAIN = 0.5


def is_due(number: int, percent: int) -> bool:
    """True for `percent` in a hundred of the numbers 1, 2, 3…, evenly spaced."""
    return number * percent // 100 > (number - 1) * percent // 100


def choose_next(moderator: User, policy: Policy, now: datetime) -> QueueEntry | None:
    """A locked entry, with `sampled` set. `moderator.leases` counts this one already."""
    free = QueueEntry.objects.filter(not_leased(now)).select_for_update(skip_locked=True)
    waiting = free.filter(WAITING)
    if is_due(moderator.leases, policy.random_percent) and (entry := _at_random(waiting)):
        entry.sampled = True
        return entry

    own = Review.objects.filter(comment=OuterRef("pk"), moderator=moderator)
    seconds = free.filter(~Exists(own), second_review_since__gt=now - SECOND_REVIEW_WAIT)
    sources = [lambda: _in_order(waiting, policy), seconds.order_by("second_review_since").first]
    # Twice the share, so that second reviews keep up without ever crowding out first ones.
    if is_due(moderator.leases, min(2 * policy.second_review_percent, 50)):
        sources.reverse()
    if entry := sources[0]() or sources[1]():
        entry.sampled = False
    return entry


def _in_order(waiting: QuerySet[QueueEntry], policy: Policy) -> QueueEntry | None:
    if policy.queue_order == Order.AGE:
        return waiting.order_by("pk").first()
    if policy.queue_order == Order.RISK:
        return waiting.order_by("-priority", "pk").first()
    # The nearest from each side, because each is one step along the index.
    nearest = (
        waiting.filter(priority__lte=MOST_UNCERTAIN).order_by("-priority", "pk").first(),
        waiting.filter(priority__gt=MOST_UNCERTAIN).order_by("priority", "-pk").first(),
    )
    return min(
        filter(None, nearest), key=lambda e: abs((e.priority or 0) - MOST_UNCERTAIN), default=None
    )


def _at_random(waiting: QuerySet[QueueEntry]) -> QueueEntry | None:
    """Guess ids until one is waiting. Taking the next waiting id instead would favour some."""
    ids = QueueEntry.objects.filter(WAITING).order_by("pk").values_list("pk", flat=True)
    if (first := ids.first()) is None or (last := ids.last()) is None:
        return None
    span = range(first, last + 1)
    guesses = random.sample(span, min(RANDOM_TRIES, len(span)))
    hits = list(ids.filter(pk__in=guesses))
    return waiting.filter(pk=random.choice(hits)).first() if hits else None
