"""Which comment a moderator gets next."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact

from moderation.accounts.models import User
from moderation.learning.policy import Order, Policy
from moderation.queue.keys import kind_bits
from moderation.queue.models import (
    AGED_PRIORITY,
    AWAITS_AUDIT,
    ESCALATED,
    LIKELY_THREAT,
    WAITING,
    QueueEntry,
    Skip,
    not_leased,
)
from moderation.reviews.models import Review

# Nobody who joins a one-person team should find a year of second reviews waiting.
SECOND_REVIEW_WAIT = timedelta(days=7)
AUDIT_PERCENT = 7
RANDOM_TRIES = 200
MOST_UNCERTAIN = 0.5

Entries = QuerySet[QueueEntry]


@dataclass(frozen=True)
class Scope:
    """The part of the queue that a moderator has chosen to work."""

    upload: int | None = None
    source: int | None = None


def is_due(number: int, percent: int) -> bool:
    """True for `percent` in a hundred of the numbers 1, 2, 3…, evenly spaced."""
    return number * percent // 100 > (number - 1) * percent // 100


def suits(moderator: User, scope: Scope) -> Q:
    keys = {"upload_key": scope.upload, "source_key": scope.source}
    wanted = Q(**{name: key for name, key in keys.items() if key})
    if avoided := kind_bits(moderator.avoided_kinds):
        wanted &= Q(Exact(F("kinds").bitand(avoided), 0))
    return wanted if moderator.is_lead else wanted & ~ESCALATED


def choose_next(moderator: User, scope: Scope, policy: Policy, now: datetime) -> QueueEntry | None:
    """A locked entry, with `sampled` set. `moderator.leases` counts this one already."""
    skipped = Skip.objects.filter(moderator=moderator, until__gt=now).values("comment")
    entries = QueueEntry.objects.filter(suits(moderator, scope), not_leased(now))
    free = entries.exclude(pk__in=skipped).select_for_update(skip_locked=True)
    for entry, is_sampled in _choices(free, moderator, scope, policy, now):
        if entry:
            entry.sampled = is_sampled
            return entry
    return None


def _choices(
    free: Entries, moderator: User, scope: Scope, policy: Policy, now: datetime
) -> Iterator[tuple[QueueEntry | None, bool]]:
    """Best first, each with whether it was drawn at random."""
    turn = moderator.leases
    if moderator.is_lead:
        yield free.filter(ESCALATED).order_by("escalated_at").first(), False
        yield free.filter(LIKELY_THREAT).order_by("threat_since", "pk").first(), False
    if is_due(turn, policy.random_percent):
        yield _at_random(free), True
    # Twice the share, so that second reviews keep up without ever crowding out first ones.
    if is_due(turn, min(2 * policy.second_review_percent, 50)):
        yield _second_review(free, moderator, now), False
    if is_due(turn, AUDIT_PERCENT):
        yield free.filter(AWAITS_AUDIT).order_by("pk").first(), False
    # Waiting counts on every other turn: no comment waits for ever, and yet an old backlog
    # never stands in the way of fresh abuse.
    by_age_too = turn % 2 == 0 and not scope.upload
    yield _in_order(free.filter(WAITING), policy.queue_order, by_age_too), False
    yield _second_review(free, moderator, now), False


def _second_review(free: Entries, moderator: User, now: datetime) -> QueueEntry | None:
    own = Review.objects.filter(comment=OuterRef("pk"), moderator=moderator)
    pending = free.filter(~Exists(own), second_review_since__gt=now - SECOND_REVIEW_WAIT)
    return pending.order_by("second_review_since").first()


def _in_order(waiting: Entries, order: str, by_age_too: bool) -> QueueEntry | None:
    if order == Order.AGE:
        return waiting.order_by("pk").first()
    if order == Order.RISK:
        return waiting.order_by(
            (AGED_PRIORITY if by_age_too else F("priority")).desc(), "pk"
        ).first()
    # The nearest from each side, because each is one step along the index.
    nearest = (
        waiting.filter(priority__lte=MOST_UNCERTAIN).order_by("-priority", "pk").first(),
        waiting.filter(priority__gt=MOST_UNCERTAIN).order_by("priority", "-pk").first(),
    )
    return min(
        filter(None, nearest), key=lambda e: abs((e.priority or 0) - MOST_UNCERTAIN), default=None
    )


def _at_random(free: Entries) -> QueueEntry | None:
    """Guess ids until one is waiting. Taking the next waiting id instead would favour some."""
    ids = QueueEntry.objects.filter(WAITING).order_by("pk").values_list("pk", flat=True)
    if (first := ids.first()) is None or (last := ids.last()) is None:
        return None
    span = range(first, last + 1)
    guesses = random.sample(span, min(RANDOM_TRIES, len(span)))
    hits = list(ids.filter(pk__in=guesses))
    return free.filter(WAITING, pk=random.choice(hits)).first() if hits else None
