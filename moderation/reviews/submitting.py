"""Record a moderator's review, without overwriting anyone else's."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from moderation.accounts.models import User
from moderation.comments.models import Prediction
from moderation.errors import Conflict, Refusal
from moderation.learning.policy import Policy
from moderation.queue.choosing import is_due
from moderation.queue.models import QueueEntry
from moderation.reviews.models import Review
from moderation.reviews.second_opinions import agree, overlap, second_review_of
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
    review = Review(
        comment_id=comment_id,
        moderator=moderator,
        spans=[{"start": s.start, "end": s.end, "kind": s.kind} for s in merge(spans)],
        decision=decision,
        reason=reason,
    )
    current = entry.review
    second = current and second_review_of(comment_id)
    for earlier in (current,) if supersedes_id else (current, second):
        if earlier and _content(earlier) == _content(review) and not _settles(entry, supersedes_id):
            return earlier

    is_theirs = entry.leased_to_id == moderator.pk
    if current and entry.second_review_since and is_theirs and not supersedes_id:
        review.checks, review.agrees = current, agree(current, review)
        entry.second_review_since, entry.disputed = None, not review.agrees
    else:
        _check_right_to_decide(entry, moderator, supersedes_id)
        review.supersedes = current
        # A lead who steps in has the last word. A moderator's own edit may end or start a dispute.
        if moderator.is_lead and supersedes_id:
            entry.second_review_since, entry.disputed = None, False
        elif second:
            entry.disputed = not agree(second, review)

    _note_what_was_shown(review, prediction_id or entry.prediction_id)
    if is_theirs and entry.leased_at:
        review.seconds = (timezone.now() - entry.leased_at).total_seconds()
        review.sampled, review.unassisted = entry.sampled, entry.unassisted
    review.save()

    if current is None and is_due(review.pk, Policy.current().second_review_percent):
        entry.second_review_since = review.created_at
    if not review.checks:
        entry.review = review
    # An edit of the first review leaves a second reviewer's lease alone.
    if current is None or not entry.second_review_since:
        entry.leased_to = entry.leased_at = entry.leased_until = None
    entry.save()
    return review


def _content(review: Review) -> tuple[object, ...]:
    return review.moderator_id, review.spans, review.decision, review.reason


def _settles(entry: QueueEntry, supersedes_id: int | None) -> bool:
    """A lead may settle a dispute by repeating their own review."""
    return entry.disputed and supersedes_id == entry.review_id


def _check_right_to_decide(entry: QueueEntry, moderator: User, supersedes_id: int | None) -> None:
    current = entry.review
    if current is None and entry.holder_id not in (None, moderator.pk):
        raise Conflict(f"Another moderator is reviewing comment {entry.pk}.")
    is_anothers = current and current.moderator_id != moderator.pk
    if current and is_anothers and not (moderator.is_lead and supersedes_id):
        raise Conflict(f"{current.moderator.username} has already decided comment {entry.pk}.")
    if supersedes_id not in (None, entry.review_id):
        raise Conflict(f"Review {supersedes_id} is not the current one of comment {entry.pk}.")


def _note_what_was_shown(review: Review, prediction_id: int | None) -> None:
    if not prediction_id:
        return
    shown = Prediction.objects.filter(comment=review.comment_id, pk=prediction_id)
    if (prediction := shown.first()) is None:
        raise Refusal(f"Comment {review.comment_id} has no prediction {prediction_id}.")
    if not prediction.shown:
        shown.update(shown=True)
    review.prediction, review.model_f1 = prediction, overlap(prediction.spans, review.spans)


def _check_spans(spans: Sequence[Span], characters: int) -> None:
    for span in spans:
        if span.start >= span.end:
            raise Refusal(f"The span [{span.start}, {span.end}) must end after it starts.")
        if span.start < 0 or span.end > characters:
            raise Refusal(
                f"The span [{span.start}, {span.end}) lies outside the text, "
                f"which has {characters} characters (Unicode code points)."
            )
