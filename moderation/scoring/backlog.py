"""What scoring workers take from the database, and what they put back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from moderation.comments.models import Comment, Prediction
from moderation.learning.models import ModelVersion
from moderation.learning.registry import live_version_id
from moderation.queue.keys import kind_bits
from moderation.queue.models import POSTED, UNSCORED, WAITING, QueueEntry, not_leased
from moderation.uploads.progress import count_newly_scored
from moderation.webhooks.models import Topic
from moderation.webhooks.publishing import publish
from spans_model import Prediction as TaggerPrediction

# A batch is written in one transaction, which on SQLite holds up every review.
BATCH_COMMENTS = 200
BATCH_CHARACTERS = 100_000
# After this long a batch is taken to have died with its worker.
CLAIM = timedelta(seconds=30)
LIKELY_THREAT_SCORE = 0.7


@dataclass(frozen=True)
class Claimed:
    id: int
    text: str


def claim_batch(version_id: int, most: int | None = None) -> list[Claimed]:
    """New comments first; then waiting ones scored by another model, from the queue's head."""
    now = timezone.now()
    unclaimed = QueueEntry.objects.filter(Q(claimed_until=None) | Q(claimed_until__lte=now))
    candidates = unclaimed.select_for_update(skip_locked=True).values_list(
        "priority", "pk", "characters"
    )
    with transaction.atomic():
        unscored = candidates.filter(UNSCORED).order_by("pk")
        # A site's live comments must not wait behind an archive. They jump ahead for half a batch
        # at most, so that they cannot starve it either.
        rows = list(unscored.filter(POSTED)[: BATCH_COMMENTS // 2])
        rows = list(dict.fromkeys([*rows, *unscored[:BATCH_COMMENTS]]))[:BATCH_COMMENTS]
        # A worker that has yet to load a new live model must not undo that model's work.
        if not rows and version_id == live_version_id():
            # One query per version, because each can then read its index in order.
            for version in _outdated_versions(version_id):
                outdated = candidates.filter(WAITING, not_leased(now), scored_by=version)
                rows += outdated.order_by("-priority", "pk")[:BATCH_COMMENTS]
            rows = sorted(rows, key=lambda row: -(row[0] or 0))[:BATCH_COMMENTS]
        rows = rows[:most]
        characters_before = accumulate((characters for *_, characters in rows), initial=0)
        ids = [
            pk
            for (_, pk, _), before in zip(rows, characters_before, strict=False)
            if before < BATCH_CHARACTERS
        ]
        QueueEntry.objects.filter(pk__in=ids).update(claimed_until=now + CLAIM)
    comments = Comment.objects.filter(pk__in=ids).order_by("pk")
    return [Claimed(*row) for row in comments.values_list("pk", "text")]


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

    stored = Prediction.objects.bulk_create(
        Prediction(comment_id=comment.id, model_id=version_id, **_stored_fields(prediction))
        for comment, prediction in zip(batch, predictions, strict=True)
        if comment.id in old_predictions
    )
    _make_current(stored, version_id)
    if replaced := [pk for pk in old_predictions.values() if pk]:
        Prediction.objects.filter(pk__in=replaced, shown=False).only("pk").delete()

    firsts = {
        each.comment_id: {"model": version_id, "score": each.score, "spans": each.spans}
        | {"readable": each.readable}
        for each in stored
        if old_predictions[each.comment_id] is None
    }
    count_newly_scored(firsts)
    publish(Topic.SCORED, firsts)


def _stored_fields(prediction: TaggerPrediction) -> dict[str, object]:
    return {name: value for name, value in prediction.as_dict().items() if name != "kinds"}


def _make_current(predictions: Sequence[Prediction], version_id: int) -> None:
    alike = defaultdict(list)
    for each in predictions:
        kinds = [span["kind"] for span in each.spans]
        is_threat = "threat" in kinds and each.score >= LIKELY_THREAT_SCORE
        alike[kind_bits(kinds), is_threat].append(each.comment_id)
    newest = Prediction.objects.filter(comment=OuterRef("pk")).order_by("-pk")
    for (bits, is_threat), ids in alike.items():
        QueueEntry.objects.filter(pk__in=ids).update(
            prediction=Subquery(newest.values("pk")[:1]),
            priority=Subquery(newest.values("score")[:1]),
            kinds=bits,
            threat_since=Coalesce("threat_since", Value(timezone.now())) if is_threat else None,
            scored_by=version_id,
            claimed_until=None,
        )
