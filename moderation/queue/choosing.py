"""Which comment a moderator gets next."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache, partial

from django.db.models import Exists, F, OrderBy, OuterRef, Q
from django.db.models.lookups import Exact

from moderation.accounts.models import User
from moderation.learning.policy import Order, Policy
from moderation.prepared import Prepared, Slot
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

_OWN_REVIEW = Review.objects.filter(comment=OuterRef("pk"), moderator=Slot("moderator"))
_AWAITS_SECOND_REVIEW = Q(~Exists(_OWN_REVIEW), second_review_since__gt=Slot("since"))

# The first entry that the moderator may take, given a condition and an order.
First = Callable[..., QueueEntry | None]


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
    wanted = suits(moderator, scope)

    def first(which: Q, *order: str | OrderBy, **values: object) -> QueueEntry | None:
        return _first_free(wanted, which, order).first(moderator=moderator.pk, now=now, **values)

    for entry, is_sampled in _choices(first, moderator, scope, policy, now):
        if entry:
            entry.sampled = is_sampled
            return entry
    return None


@lru_cache(maxsize=500)
def _first_free(wanted: Q, which: Q, order: tuple[str | OrderBy, ...]) -> Prepared[QueueEntry]:
    skipped = Skip.objects.filter(moderator=Slot("moderator"), until__gt=Slot("now"))
    entries = QueueEntry.objects.filter(wanted, which, not_leased(Slot("now")))
    free = entries.exclude(pk__in=skipped.values("comment")).select_for_update(skip_locked=True)
    return Prepared(free.order_by(*order)[:1])


def _choices(
    first: First, moderator: User, scope: Scope, policy: Policy, now: datetime
) -> Iterator[tuple[QueueEntry | None, bool]]:
    """Best first, each with whether it was drawn at random."""
    turn = moderator.leases
    second_review = partial(
        first, _AWAITS_SECOND_REVIEW, "second_review_since", since=now - SECOND_REVIEW_WAIT
    )
    if moderator.is_lead:
        yield first(ESCALATED, "escalated_at"), False
        yield first(LIKELY_THREAT, "threat_since", "pk"), False
    if is_due(turn, policy.random_percent):
        yield _at_random(first), True
    # Twice the share, so that second reviews keep up without ever crowding out first ones.
    if is_due(turn, min(2 * policy.second_review_percent, 50)):
        yield second_review(), False
    if is_due(turn, AUDIT_PERCENT):
        yield first(AWAITS_AUDIT, "pk"), False
    # Waiting counts on every other turn: no comment waits for ever, and yet an old backlog
    # never stands in the way of fresh abuse.
    yield _in_order(first, policy.queue_order, by_age_too=turn % 2 == 0 and not scope.upload), False
    yield second_review(), False


def _in_order(first: First, order: str, by_age_too: bool) -> QueueEntry | None:
    if order == Order.AGE:
        return first(WAITING, "pk")
    if order == Order.RISK:
        return first(WAITING, AGED_PRIORITY.desc() if by_age_too else "-priority", "pk")
    # The nearest from each side, because each is one step along the index.
    nearest = (
        first(WAITING & Q(priority__lte=MOST_UNCERTAIN), "-priority", "pk"),
        first(WAITING & Q(priority__gt=MOST_UNCERTAIN), "priority", "-pk"),
    )
    return min(
        filter(None, nearest), key=lambda e: abs((e.priority or 0) - MOST_UNCERTAIN), default=None
    )


def _at_random(first: First) -> QueueEntry | None:
    """Guess ids until one is waiting. Taking the next waiting id instead would favour some."""
    ids = QueueEntry.objects.filter(WAITING).order_by("pk").values_list("pk", flat=True)
    if (lowest := ids.first()) is None or (highest := ids.last()) is None:
        return None
    span = range(lowest, highest + 1)
    hits = list(ids.filter(pk__in=random.sample(span, min(RANDOM_TRIES, len(span)))))
    return first(WAITING & Q(pk=Slot("pk")), pk=random.choice(hits)) if hits else None
