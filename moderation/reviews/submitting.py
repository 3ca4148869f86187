"""Record a moderator's review, without overwriting anyone else's."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from moderation.accounts.models import User
from moderation.audit.models import Action, record
from moderation.comments.models import Prediction
from moderation.errors import Conflict, Refusal
from moderation.learning.policy import Policy
from moderation.prepared import Prepared, Slot
from moderation.queue.choosing import is_due
from moderation.queue.leasing import check_undecided, locked_entry
from moderation.queue.models import QueueEntry
from moderation.reviews.models import Origin, Review
from moderation.reviews.second_opinions import agree, overlap, second_review_of
from moderation.reviews.wholesale import announce, decide_copies
from spans_model.spans import Span, merge

_PREDICTION = Prepared(Prediction.objects.filter(comment=Slot("comment"), pk=Slot("pk")))


@transaction.atomic
def submit_review(
    moderator: User,
    comment_id: int,
    spans: Sequence[Span],
    decision: str,
    reason: str = "",
    prediction_id: int | None = None,
    supersedes_id: int | None = None,
    seconds: float | None = None,
    copies: bool = False,
) -> Review:
    """`copies` gives the same decision to the waiting comments with the same text."""
    entry = locked_entry(comment_id)
    check_spans(spans, entry.characters)
    review = Review(
        comment_id=comment_id,
        moderator=moderator,
        spans=stored_spans(spans),
        decision=decision,
        reason=reason,
        seconds=seconds,
    )
    if earlier := _repeated(entry, review, supersedes_id):
        return earlier

    _note_what_was_shown(review, entry, prediction_id or entry.prediction_id)
    if entry.second_review_since and entry.leased_to_id == moderator.pk and not supersedes_id:
        _give_second_review(entry, review)
    else:
        _decide(entry, review, supersedes_id)
    entry.save_changes()
    record(moderator, Action.REVIEWED, comment_id, review=review.pk, decision=decision)
    if copies:
        decide_copies(review, entry)
    return review


def stored_spans(spans: Sequence[Span]) -> list[dict[str, Any]]:
    return [{"start": span.start, "end": span.end, "kind": span.kind} for span in merge(spans)]


def check_spans(spans: Sequence[Span], characters: int) -> None:
    for span in spans:
        if span.start >= span.end:
            raise Refusal(f"The span [{span.start}, {span.end}) must end after it starts.")
        if span.start < 0 or span.end > characters:
            raise Refusal(
                f"The span [{span.start}, {span.end}) lies outside the text, "
                f"which has {characters} characters (Unicode code points)."
            )


def _repeated(entry: QueueEntry, review: Review, supersedes_id: int | None) -> Review | None:
    """The stored review of which this one is a retry."""
    # A lead may settle a dispute by repeating their own review.
    if entry.review is None or (entry.disputed and supersedes_id == entry.review_id):
        return None
    standing = [entry.review]
    if not (supersedes_id or entry.second_review_since):
        standing += filter(None, [second_review_of(entry.pk)])
    return next((each for each in standing if _content(each) == _content(review)), None)


def _content(review: Review) -> tuple[object, ...]:
    is_own_work = review.origin == Origin.REVIEW
    return review.moderator_id, is_own_work, review.spans, review.decision, review.reason


def _give_second_review(entry: QueueEntry, review: Review) -> None:
    assert entry.review
    review.checks, review.agrees = entry.review, agree(entry.review, review)
    review.supersedes = second_review_of(entry.pk)
    review.save()
    entry.second_review_since, entry.disputed = None, not review.agrees
    entry.release()


def _decide(entry: QueueEntry, review: Review, supersedes_id: int | None) -> None:
    moderator, current = review.moderator, entry.review
    overrules = moderator.is_lead and supersedes_id
    if not (current and (current.moderator_id == moderator.pk or overrules)):
        check_undecided(entry, moderator)
    if supersedes_id not in (None, entry.review_id):
        raise Conflict(f"Review {supersedes_id} is not the current one of comment {entry.pk}.")

    # After an undo or a reopening there is no current review, but there is one to follow.
    decisions = Review.objects.filter(comment=entry.pk, checks=None)
    review.supersedes = current or (decisions.last() if entry.needs_person else None)
    review.rule_id = entry.audit_of_id
    review.save()

    # A lead who steps in has the last word. A moderator's own edit may end or start a dispute.
    if overrules:
        entry.second_review_since, entry.disputed = None, False
    elif current and not entry.second_review_since and (second := second_review_of(entry.pk)):
        entry.disputed = not agree(second, review)
    elif not current and is_due(review.pk, Policy.current().second_review_percent):
        entry.second_review_since = review.created_at
    # An edit of the first review leaves a second reviewer's lease alone.
    if not (current and entry.second_review_since):
        entry.release()
    entry.review, entry.escalated_at = review, None
    announce([review])


def _note_what_was_shown(review: Review, entry: QueueEntry, prediction_id: int | None) -> None:
    if entry.leased_to_id == review.moderator_id and entry.leased_at:
        review.sampled, review.unassisted = entry.sampled, entry.unassisted
        if review.seconds is None:
            review.seconds = (timezone.now() - entry.leased_at).total_seconds()
    if not prediction_id:
        return
    if (prediction := _PREDICTION.first(comment=review.comment_id, pk=prediction_id)) is None:
        raise Refusal(f"Comment {review.comment_id} has no prediction {prediction_id}.")
    if not prediction.shown:
        Prediction.objects.filter(pk=prediction_id).update(shown=True)
    review.prediction, review.model_f1 = prediction, overlap(prediction.spans, review.spans)
