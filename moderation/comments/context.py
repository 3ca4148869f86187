"""What helps to judge a comment: its author's record, what it answers, its copies, its history."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from moderation.audit.models import Action, Event
from moderation.comments.models import Comment
from moderation.queue.models import QueueEntry
from moderation.reviews.models import Review
from moderation.reviews.wholesale import MOST_COPIES, copies_of

COUNTED_DECISIONS = 200
COMMENTS = Comment.objects.select_related("entry__prediction", "entry__review__moderator", "source")


@dataclass
class InContext:
    comment: Comment

    @cached_property
    def author_record(self) -> dict[str, int]:
        """How many of their latest other comments in this source were kept, and removed."""
        entry = self.comment.entry
        if entry.author_key is None:
            return {}
        decided = QueueEntry.objects.filter(author_key=entry.author_key, review__isnull=False)
        theirs = decided.filter(comment__author=self.comment.author, source_key=entry.source_key)
        others = theirs.exclude(pk=entry.pk)
        decisions = others.order_by("-pk").values_list("review__decision", flat=True)
        return dict(Counter(decisions[:COUNTED_DECISIONS]))

    @cached_property
    def parent(self) -> Comment | None:
        comment = self.comment
        if not comment.parent:
            return None
        # Reddit writes "t1_" before the id of a parent.
        ids = {comment.parent, comment.parent.removeprefix("t1_")}
        named = COMMENTS.filter(outside_id__in=ids, source=comment.source_id).exclude(pk=comment.pk)
        if comment.source_id is None and comment.parent.isdecimal():
            named = named.filter(upload=comment.upload_id)
        return named.order_by("pk").last()

    @cached_property
    def earlier_version(self) -> Comment | None:
        return (
            COMMENTS.filter(pk=self.comment.edit_of_id).first() if self.comment.edit_of_id else None
        )

    @cached_property
    def copies(self) -> int:
        return copies_of(self.comment.entry)[:MOST_COPIES].count()

    @cached_property
    def escalation(self) -> Event | None:
        if not self.comment.entry.escalated_at:
            return None
        return self._events().filter(action=Action.ESCALATED).last()

    @property
    def editor_data(self) -> dict[str, Any]:
        """Sent as JSON, because HTML parsing rewrites line endings and would shift offsets."""
        entry = self.comment.entry
        prediction = None if entry.unassisted else entry.prediction
        found = prediction.spans if prediction else []
        return {
            "text": self.comment.text,
            "spans": (self.escalation and self.escalation.details["spans"]) or found,
            "suggestions": prediction.suggestions if prediction else [],
            "prediction": entry.prediction_id,
        }

    def history(self) -> list[tuple[datetime, Review | Event]]:
        reviews = self.comment.reviews.select_related("moderator")
        events = self._events().exclude(action=Action.REVIEWED)
        steps = [*((r.created_at, r) for r in reviews), *((e.at, e) for e in events)]
        return sorted(steps, key=lambda step: step[0])

    def _events(self) -> Any:
        return Event.objects.filter(comment=self.comment.pk).select_related("actor").order_by("pk")


def with_context(comment_ids: Sequence[int]) -> list[InContext]:
    comments = COMMENTS.select_related("upload").defer("upload__problems", "upload__preview")
    found = comments.in_bulk(comment_ids)
    return [InContext(found[pk]) for pk in comment_ids if pk in found]
