"""What scoring workers take from the database, and what they put back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from moderation.bulk import insert_rows
from moderation.comments.models import Comment, Prediction
from moderation.learning.models import ModelVersion
from moderation.learning.registry import live_version_id
from moderation.queue.keys import kind_bits
from moderation.queue.models import POSTED, UNSCORED, WAITING, QueueEntry, not_leased
from moderation.uploads.progress import count_newly_scored
from moderation.webhooks.models import Topic
from moderation.webhooks.publishing import publish
from spans_model import Prediction as TaggerPrediction
from spans_model.spans import UNREADABLE_SCORE

# A batch is written in one transaction, which on SQLite holds up every review.
BATCH_COMMENTS = 200
BATCH_CHARACTERS = 100_000
# After this long a batch is taken to have died with its worker.
CLAIM = timedelta(seconds=30)
ATTEMPTS_IN_COMPANY, MOST_ATTEMPTS = 2, 5
LIKELY_THREAT_SCORE = 0.7


@dataclass(frozen=True)
class Claimed:
    id: int
    text: str


def claim_batch(version_id: int, most: int | None = None) -> list[Claimed]:
    """New comments first; then waiting ones scored by another model, from the queue's head."""
    now = timezone.now()
    unclaimed = QueueEntry.objects.filter(Q(claimed_until=None) | Q(claimed_until__lte=now))
    with transaction.atomic():
        free = unclaimed.select_for_update(skip_locked=True)
        rows = _new(free)
        # A worker that has yet to load a new live model must not undo that model's work.
        if not rows and version_id == live_version_id():
            rows = _outdated(free.filter(WAITING, not_leased(now)), version_id)
        _give_up([row.pk for row in rows if row.attempts >= MOST_ATTEMPTS], version_id)
        ids = _fitting([row for row in rows if row.attempts < MOST_ATTEMPTS][:most])
        claimed = QueueEntry.objects.filter(pk__in=ids)
        claimed.update(claimed_until=now + CLAIM, attempts=F("attempts") + 1)
    comments = Comment.objects.filter(pk__in=ids).order_by("pk")
    return [Claimed(*row) for row in comments.values_list("pk", "text")]


def release_batch(batch: Sequence[Claimed]) -> None:
    QueueEntry.objects.filter(pk__in=[comment.id for comment in batch]).update(claimed_until=None)


def _first(entries: QuerySet[QueueEntry], count: int) -> list[Any]:
    return list(entries.values_list("pk", "priority", "characters", "attempts", named=True)[:count])


def _new(free: QuerySet[QueueEntry]) -> list[Any]:
    unscored = free.filter(UNSCORED).order_by("pk")
    # A site's live comments must not wait behind an archive. They jump ahead for half a batch at
    # most, so that they cannot starve it either.
    posted = _first(unscored.filter(POSTED), BATCH_COMMENTS // 2)
    return list(dict.fromkeys(posted + _first(unscored, BATCH_COMMENTS)))[:BATCH_COMMENTS]


def _outdated(waiting: QuerySet[QueueEntry], live_id: int) -> list[Any]:
    in_use = Exists(QueueEntry.objects.filter(WAITING, scored_by=OuterRef("pk")))
    # One query per version, because each can then read its index in order.
    rows = [
        row
        for version in ModelVersion.objects.filter(in_use).exclude(pk=live_id).only("pk")
        for row in _first(
            waiting.filter(scored_by=version).order_by("-priority", "pk"), BATCH_COMMENTS
        )
    ]
    return sorted(rows, key=lambda row: -row.priority)[:BATCH_COMMENTS]


def _fitting(rows: Sequence[Any]) -> list[int]:
    # One of a batch that keeps failing is to blame, and only alone does it show which.
    if suspect := next((row for row in rows if row.attempts >= ATTEMPTS_IN_COMPANY), None):
        return [suspect.pk]
    before = accumulate((row.characters for row in rows), initial=0)
    return [row.pk for row, size in zip(rows, before, strict=False) if size < BATCH_CHARACTERS]


def _give_up(ids: list[int], version_id: int) -> None:
    """With no prediction they go to people, as one that the model cannot read does."""
    if ids:
        entries = QueueEntry.objects.filter(pk__in=ids)
        count_newly_scored(list(entries.filter(UNSCORED).values_list("pk", flat=True)))
        priority = Coalesce("priority", UNREADABLE_SCORE)
        entries.update(scored_by=version_id, priority=priority, attempts=0, claimed_until=None)


@transaction.atomic
def store_predictions(
    version_id: int, batch: Sequence[Claimed], predictions: Sequence[TaggerPrediction]
) -> None:
    entries = QueueEntry.objects.filter(pk__in=[comment.id for comment in batch])
    # A comment leased or decided since it was claimed keeps the highlights its moderator saw.
    replaceable = WAITING & not_leased(timezone.now()) & ~Q(scored_by=version_id)
    locked = entries.select_for_update().filter(UNSCORED | replaceable).order_by("pk")
    old = list(locked.values_list("pk", "prediction_id", "scored_by"))
    old_predictions = {pk: prediction for pk, prediction, _ in old}
    if len(old) < len(batch):
        entries.update(attempts=0, claimed_until=None)

    pairs = zip(batch, predictions, strict=True)
    new = {comment.id: found for comment, found in pairs if comment.id in old_predictions}
    _insert(new, version_id)
    _make_current(new, version_id)
    if replaced := [pk for pk in old_predictions.values() if pk]:
        Prediction.objects.filter(pk__in=replaced, shown=False).only("pk").delete()

    firsts = {
        pk: {"model": version_id, "score": each.score, "readable": each.readable}
        | {"spans": [span.as_dict() for span in each.spans]}
        for pk, each in new.items()
        if old_predictions[pk] is None
    }
    count_newly_scored([pk for pk, _, scored_by in old if scored_by is None])
    publish(Topic.SCORED, firsts)


def _insert(predictions: Mapping[int, TaggerPrediction], version_id: int) -> None:
    def as_json(value: object) -> str:
        return msgspec.json.encode(value).decode()

    names = ("comment_id", "score", "readable", "spans", "suggestions", "kinds")
    rows = [
        (pk, each.score, each.readable, *map(as_json, (each.spans, each.suggestions, each.kinds)))
        for pk, each in predictions.items()
    ]
    insert_rows(Prediction, names, rows, model_id=version_id)


def _make_current(predictions: Mapping[int, TaggerPrediction], version_id: int) -> None:
    alike = defaultdict(list)
    for pk, each in predictions.items():
        kinds = [span.kind for span in each.spans]
        is_threat = "threat" in kinds and each.score >= LIKELY_THREAT_SCORE
        alike[kind_bits(kinds), is_threat].append(pk)
    newest = Prediction.objects.filter(comment=OuterRef("pk")).order_by("-pk")
    for (bits, is_threat), ids in alike.items():
        QueueEntry.objects.filter(pk__in=ids).update(
            prediction=Subquery(newest.values("pk")[:1]),
            priority=Subquery(newest.values("score")[:1]),
            kinds=bits,
            threat_since=Coalesce("threat_since", Value(timezone.now())) if is_threat else None,
            scored_by=version_id,
            attempts=0,
            claimed_until=None,
        )
