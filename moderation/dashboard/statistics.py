"""The dashboard's figures, by day, by model version and by how a comment was served."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from django.db.models import Exists, F, OuterRef, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from moderation.dashboard.models import Tally
from moderation.dashboard.tallies import DAY, all_tallies, start_of
from moderation.learning.models import ModelVersion
from moderation.queue.models import UNSCORED, WAITING, QueueEntry
from moderation.uploads.models import Upload

DAYS = 30
VERSIONS = 20

Figures = dict[str, Any]


def statistics() -> Figures:
    tallies, waiting = all_tallies(), _waiting_by_version()
    backlog = sum(waiting.values()) + QueueEntry.objects.filter(UNSCORED, review=None).count()
    rows = [row for tally in tallies for row in tally.reviews]
    sums = _summed(rows)
    return {
        "by_day": _by_day(tallies[-DAYS:], backlog),
        "by_version": _by_version(rows, waiting),
        "random_sample": {
            "reviews": sums["drawn"],
            "f1": _ratio(sums, "drawn_sum", "drawn"),
            "toxic": sums["sampled_toxic"],
            "missed": sums["sampled_missed"],
        },
        "sway": _sway(sums),
    }


def _waiting_by_version() -> dict[int, int]:
    # Counting all is quickest, and as a rule the newest version has scored nearly all.
    entries = QueueEntry.objects.filter(WAITING)
    in_use = ModelVersion.objects.filter(Exists(entries.filter(scored_by=OuterRef("pk"))))
    if not (versions := sorted(in_use.values_list("pk", flat=True))):
        return {}
    counts = {pk: entries.filter(scored_by=pk).count() for pk in versions[:-1]}
    return counts | {versions[-1]: max(entries.count() - sum(counts.values()), 0)}


def _by_day(tallies: Sequence[Tally], backlog: int) -> list[Figures]:
    days = [timezone.localdate() - back * DAY for back in range(DAYS)]
    reviews = {tally.day: _of_reviews(tally.reviews) for tally in tallies if tally.reviews}
    uploads = Upload.objects.filter(created_at__gte=start_of(days[-1]))
    new = Sum(F("imported") - F("matched") - F("erased"))
    added = Counter[date](dict(uploads.values_list(TruncDate("created_at")).annotate(new=new)))
    added.update({tally.day: tally.posted for tally in tallies})

    # Each day's closing backlog, by undoing the days after it.
    rows = []
    for day in days:
        figures = reviews.get(day, {"reviews": 0})
        rows.append({**figures, "label": f"{day.day} {day:%b}", "backlog": backlog})
        backlog = max(backlog + figures.get("decided", 0) - added[day], 0)
    # A new site's chart starts on the eve of its first work.
    while len(rows) > 2 and not any(row["reviews"] or row["backlog"] for row in rows[-2:]):
        rows.pop()
    return rows[::-1]


def _by_version(rows: Iterable[Figures], backlog: Mapping[int, int]) -> list[Figures]:
    own = defaultdict(list)
    for row in rows:
        own[row["version"]].append(row)
    return [
        (_of_reviews(own[pk]) if pk in own else {})
        | {"label": f"Version {pk}", "backlog": backlog.get(pk, 0)}
        for pk in sorted({*own, *backlog} - {None})[-VERSIONS:]
    ]


def _sway(sums: Counter[str]) -> Figures:
    """How well reviews match the model when its highlights are shown, and when they are hidden."""
    hidden, shown = (_ratio(sums, f"{name}_sum", name) for name in ("hidden", "shown"))
    difference = None if hidden is None or shown is None else shown - hidden
    return {"reviews": sums["hidden"], "hidden": hidden, "shown": shown, "difference": difference}


def _of_reviews(rows: Iterable[Figures]) -> Figures:
    sums = _summed(rows)
    return {
        "reviews": sums["reviews"],
        "decided": sums["decided"],
        "unchanged": _ratio(sums, "unchanged", "assisted"),
        "f1": _ratio(sums, "assisted_sum", "assisted"),
        "review_seconds": _ratio(sums, "timed_sum", "timed"),
        "agreement": _ratio(sums, "agreed", "checked"),
    }


def _summed(rows: Iterable[Figures]) -> Counter[str]:
    sums = Counter[str]()
    for row in rows:
        sums.update(row | {"version": 0})
    return sums


def _ratio(sums: Counter[str], part: str, whole: str) -> float | None:
    return sums[part] / sums[whole] if sums[whole] else None
