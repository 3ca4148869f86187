"""Sum up each day's reviews and posted comments."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from django.db.models import Count, F, Max, Q, Sum
from django.utils import timezone

from moderation.comments.models import Comment
from moderation.dashboard.models import Tally
from moderation.queue.leasing import LEASE
from moderation.reviews.models import Origin, Review

DAY = timedelta(days=1)
# For a review that was begun before midnight and committed after.
SETTLING = timedelta(minutes=10)

_DECIDING = Q(supersedes=None, checks=None)
# An edit or a second review would count its comment twice.
_FIRST = _DECIDING & Q(origin=Origin.REVIEW)
_COMPARED = _FIRST & Q(model_f1__isnull=False)
_ASSISTED = _COMPARED & Q(unassisted=False)
_SAMPLED = _COMPARED & Q(sampled=True)
# A review without a lease was never served, so it was neither shown highlights nor spared them.
_SERVED = _COMPARED & Q(seconds__isnull=False)
_COUNTED = {
    "reviews": _FIRST,
    "decided": _DECIDING,
    "unchanged": _ASSISTED & Q(model_f1=1),
    "checked": Q(agrees__isnull=False, supersedes=None),
    "agreed": Q(agrees=True, supersedes=None),
    "sampled_toxic": _SAMPLED & ~Q(spans=[]),
    "sampled_missed": _SAMPLED & ~Q(spans=[]) & Q(prediction__spans=[]),
}
# Each gives a count under its name, and the field's sum under that name with `_sum`.
_AVERAGED = {
    "assisted": ("model_f1", _ASSISTED),
    "drawn": ("model_f1", _SAMPLED),
    "hidden": ("model_f1", _SERVED & Q(unassisted=True)),
    "shown": ("model_f1", _SERVED & Q(unassisted=False)),
    # A comment left open over lunch says nothing about reviewing.
    "timed": ("seconds", Q(seconds__lte=LEASE.total_seconds())),
}
_SUMS = {
    **{name: Count("pk", filter=which) for name, which in _COUNTED.items()},
    **{name: Count("pk", filter=which) for name, (_, which) in _AVERAGED.items()},
    **{f"{name}_sum": Sum(f, filter=which, default=0.0) for name, (f, which) in _AVERAGED.items()},
}
_POSTED = Comment.objects.filter(upload=None)


def all_tallies() -> list[Tally]:
    """Up to today's."""
    stored = list(Tally.objects.order_by("day"))
    return [*stored, *_after(stored[-1] if stored else None, timezone.localdate())]


def store_next_tally() -> bool:
    """False if every day that is over has one."""
    last_over = timezone.localdate(timezone.now() - SETTLING) - DAY
    if tally := next(_after(Tally.objects.order_by("day").last(), last_over), None):
        Tally.objects.bulk_create([tally], ignore_conflicts=True)
    return bool(tally)


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def _after(tally: Tally | None, last_day: date) -> Iterator[Tally]:
    day = tally.day + DAY if tally else _first_day()
    while day <= last_day:
        yield (tally := _tally(day, tally.last_posted if tally else 0))
        day += DAY


def _first_day() -> date:
    firsts = (
        Review.objects.order_by("created_at").values_list("created_at", flat=True).first(),
        _POSTED.order_by("pk").values_list("received_at", flat=True).first(),
    )
    return timezone.localdate(min(filter(None, firsts), default=None))


def _tally(day: date, last_posted: int) -> Tally:
    start, end = start_of(day), start_of(day + DAY)
    reviews = Review.objects.filter(created_at__gte=start, created_at__lt=end)
    sums = reviews.values(version=F("prediction__model")).annotate(**_SUMS)
    posted = _POSTED.filter(pk__gt=last_posted)
    if end <= timezone.now() and (later := posted.filter(received_at__gte=end).first()):
        posted = posted.filter(pk__lt=later.pk)
    counts = posted.aggregate(posted=Count("pk"), last_posted=Max("pk", default=last_posted))
    return Tally(day=day, reviews=list(sums), **counts)
