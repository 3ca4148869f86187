"""The dashboard's figures, by day, by model version and by how a comment was served."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Avg, Case, Count, F, Q, QuerySet, Sum, When
from django.db.models.functions import TruncDate
from django.utils import timezone

from moderation.comments.models import Comment
from moderation.queue.leasing import LEASE
from moderation.queue.models import WAITING, QueueEntry
from moderation.reviews.models import Origin, Review
from moderation.uploads.models import Upload

DAYS = 30
VERSIONS = 20
# An edit or a second review would count its comment twice.
_FIRST = Q(supersedes=None, checks=None, origin=Origin.REVIEW)
_ASSISTED = _FIRST & Q(unassisted=False, model_f1__isnull=False)

Figures = dict[str, Any]


def by_day() -> list[Figures]:
    today = timezone.localdate()
    days = [today - timedelta(days=back) for back in range(DAYS)]
    since = timezone.make_aware(datetime.combine(days[-1], time()))
    reviews = _grouped(Review.objects.filter(created_at__gte=since), TruncDate("created_at"))
    uploads = Upload.objects.filter(created_at__gte=since).values_list(TruncDate("created_at"))
    posted = Comment.objects.filter(upload=None, received_at__gte=since)
    added = Counter[date](
        dict(uploads.annotate(new=Sum(F("imported") - F("matched") - F("erased"))))
    )
    added.update(dict(posted.values_list(TruncDate("received_at")).annotate(Count("pk"))))

    # Each day's closing backlog, by undoing the days after it.
    backlog = QueueEntry.objects.filter(review=None).count()
    rows = []
    for day in days:
        figures = reviews.get(day, {"reviews": 0})
        rows.append({**figures, "label": f"{day.day} {day:%b}", "backlog": backlog})
        backlog = max(backlog + figures.get("decided", 0) - added[day], 0)
    # A new site's chart starts on the eve of its first work.
    while len(rows) > 2 and not any(row["reviews"] or row["backlog"] for row in rows[-2:]):
        rows.pop()
    return rows[::-1]


def by_version() -> list[Figures]:
    reviews = _grouped(Review.objects.filter(prediction__isnull=False), "prediction__model")
    waiting = QueueEntry.objects.filter(WAITING).values_list("scored_by").annotate(Count("pk"))
    backlog: dict[int, int] = dict(waiting)
    return [
        {**reviews.get(pk, {}), "label": f"Version {pk}", "backlog": backlog.get(pk, 0)}
        for pk in sorted({*reviews, *backlog})[-VERSIONS:]
    ]


def random_sample() -> Figures:
    marked = ~Q(spans=[])
    return _scored_first_reviews().filter(sampled=True).aggregate(
        reviews=Count("pk"),
        f1=Avg("model_f1"),
        toxic=Count("pk", filter=marked),
        missed=Count("pk", filter=marked & Q(prediction__spans=[])),
    )  # fmt: skip


def sway() -> Figures:
    """How well reviews match the model when its highlights are shown, and when they are hidden."""
    hidden = Q(unassisted=True)
    # A review without a lease was never served, so it belongs to neither side.
    figures = _scored_first_reviews().filter(seconds__isnull=False).aggregate(
        reviews=Count("pk", filter=hidden),
        hidden=Avg("model_f1", filter=hidden),
        shown=Avg("model_f1", filter=~hidden),
    )  # fmt: skip
    is_known = None not in figures.values()
    return figures | {"difference": figures["shown"] - figures["hidden"] if is_known else None}


def _scored_first_reviews() -> QuerySet[Review]:
    return Review.objects.filter(_FIRST, model_f1__isnull=False)


def _grouped(reviews: QuerySet[Review], by: Any) -> dict[Any, Figures]:
    figures = {
        "reviews": Count("pk", filter=_FIRST),
        "decided": Count("pk", filter=Q(supersedes=None, checks=None)),
        "unchanged": _share(Q(model_f1=1), among=_ASSISTED),
        "f1": Avg("model_f1", filter=_ASSISTED),
        # A comment left open over lunch says nothing about reviewing.
        "review_seconds": Avg("seconds", filter=Q(seconds__lte=LEASE.total_seconds())),
        "agreement": _share(Q(agrees=True), among=Q(agrees__isnull=False, supersedes=None)),
    }
    rows = reviews.values_list(by).annotate(**figures)
    return {key: dict(zip(figures, values, strict=True)) for key, *values in rows}


def _share(which: Q, among: Q) -> Avg:
    return Avg(Case(When(which, then=1.0), default=0.0), filter=among)
