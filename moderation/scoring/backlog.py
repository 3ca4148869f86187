"""What scoring workers take from the database, and what they put back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from moderation.comments.models import Comment, Prediction
from moderation.learning.models import ModelVersion
from moderation.learning.registry import live_version_id
from moderation.queue.models import UNSCORED, WAITING, QueueEntry, not_leased
from moderation.uploads.progress import count_scored
from spans_model import Prediction as TaggerPrediction

# A batch is written in one transaction, which on SQLite holds up every review.
BATCH_COMMENTS = 200
BATCH_CHARACTERS = 100_000
# After this long a batch is taken to have died with its worker.
CLAIM = timedelta(seconds=30)


@dataclass(frozen=True)
class Claimed:
    id: int
    upload_id: int
    text: str


def claim_batch(version_id: int) -> list[Claimed]:
    """New comments first; then waiting ones scored by another model, from the queue's head."""
    now = timezone.now()
    unclaimed = QueueEntry.objects.filter(Q(claimed_until=None) | Q(claimed_until__lte=now))
    candidates = unclaimed.select_for_update(skip_locked=True).values_list(
        "priority", "pk", "characters"
    )
    with transaction.atomic():
        rows = list(candidates.filter(UNSCORED).order_by("pk")[:BATCH_COMMENTS])
        # A worker that has yet to load a new live model must not undo that model's work.
        if not rows and version_id == live_version_id():
            # One query per version, because each can then read its index in order.
            for version in _outdated_versions(version_id):
                outdated = candidates.filter(WAITING, not_leased(now), scored_by=version)
                rows += outdated.order_by("-priority", "pk")[:BATCH_COMMENTS]
            rows = sorted(rows, key=lambda row: -(row[0] or 0))[:BATCH_COMMENTS]
        characters_before = accumulate((characters for *_, characters in rows), initial=0)
        ids = [
            pk
            for (_, pk, _), before in zip(rows, characters_before, strict=False)
            if before < BATCH_CHARACTERS
        ]
        QueueEntry.objects.filter(pk__in=ids).update(claimed_until=now + CLAIM)
    comments = Comment.objects.filter(pk__in=ids).order_by("pk")
    return [Claimed(*row) for row in comments.values_list("pk", "upload_id", "text")]


def _outdated_versions(live_id: int) -> list[ModelVersion]:
    waiting = QueueEntry.objects.filter(WAITING, scored_by=OuterRef("pk"))
    return list(ModelVersion.objects.filter(Exists(waiting)).exclude(pk=live_id).only("pk"))


@transaction.atomic
def store_predictions(
    version_id: int, batch: Sequence[Claimed], predictions: Sequence[TaggerPrediction]
) -> None:
    entries = QueueEntry.objects.filter(pk__in=[comment.id for comment in batch])
    # A comment leased or decided since it was claimed keeps the highlights its moderator saw.
    replaceable = WAITING & not_leased(timezone.now()) & ~Q(scored_by=version_id)
    locked = entries.select_for_update().filter(UNSCORED | replaceable).order_by("pk")
    old_predictions = dict(locked.values_list("pk", "prediction_id"))

    Prediction.objects.bulk_create(
        Prediction(comment_id=comment.id, model_id=version_id, **prediction.as_dict())
        for comment, prediction in zip(batch, predictions, strict=True)
        if comment.id in old_predictions
    )
    newest = Prediction.objects.filter(comment=OuterRef("pk")).order_by("-pk")
    QueueEntry.objects.filter(pk__in=old_predictions).update(
        prediction=Subquery(newest.values("pk")[:1]),
        priority=Subquery(newest.values("score")[:1]),
        scored_by=version_id,
        claimed_until=None,
    )
    if replaced := [pk for pk in old_predictions.values() if pk]:
        Prediction.objects.filter(pk__in=replaced, shown=False).only("pk").delete()

    first_scored = {pk for pk, prediction in old_predictions.items() if prediction is None}
    count_scored(Counter(comment.upload_id for comment in batch if comment.id in first_scored))
