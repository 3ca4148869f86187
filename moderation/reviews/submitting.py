"""Record a moderator's review, without overwriting anyone else's."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from moderation.accounts.models import User
from moderation.comments.models import Prediction
from moderation.errors import Conflict, Refusal
from moderation.queue.models import QueueEntry
from moderation.reviews.models import Review
from spans_model.spans import Span, merge


@transaction.atomic
def submit_review(
    moderator: User,
    comment_id: int,
    spans: Sequence[Span],
    decision: str,
    reason: str = "",
    prediction_id: int | None = None,
    supersedes_id: int | None = None,
) -> Review:
    entry = QueueEntry.objects.select_for_update().filter(pk=comment_id).first()
    if entry is None:
        raise Refusal(f"There is no comment {comment_id}.")
    _check_spans(spans, entry.characters)
    stored_spans = [{"start": s.start, "end": s.end, "kind": s.kind} for s in merge(spans)]

    current = entry.review
    if current and current.moderator_id == moderator.pk:
        if (current.spans, current.decision, current.reason) == (stored_spans, decision, reason):
            return current
    elif current and not (moderator.is_lead and supersedes_id):
        raise Conflict(f"{current.moderator.username} has already decided comment {comment_id}.")
    if supersedes_id not in (None, entry.review_id):
        raise Conflict(f"Review {supersedes_id} is not the current one of comment {comment_id}.")
    if entry.holder_id not in (None, moderator.pk):
        raise Conflict(f"Another moderator is reviewing comment {comment_id}.")

    prediction_id = prediction_id or entry.prediction_id
    predictions = Prediction.objects.filter(comment=comment_id)
    if prediction_id and not predictions.filter(pk=prediction_id).update(shown=True):
        raise Refusal(f"Comment {comment_id} has no prediction {prediction_id}.")

    leased_at = entry.leased_at if entry.leased_to_id == moderator.pk else None
    entry.review = Review.objects.create(
        comment_id=comment_id,
        moderator=moderator,
        prediction_id=prediction_id,
        spans=stored_spans,
        decision=decision,
        reason=reason,
        seconds=(timezone.now() - leased_at).total_seconds() if leased_at else None,
        supersedes=current,
    )
    entry.leased_to = entry.leased_at = entry.leased_until = None
    entry.save(update_fields=["review", "leased_to", "leased_at", "leased_until"])
    return entry.review


def _check_spans(spans: Sequence[Span], characters: int) -> None:
    for span in spans:
        if span.start >= span.end:
            raise Refusal(f"The span [{span.start}, {span.end}) must end after it starts.")
        if span.start < 0 or span.end > characters:
            raise Refusal(
                f"The span [{span.start}, {span.end}) lies outside the text, "
                f"which has {characters} characters (Unicode code points)."
            )
