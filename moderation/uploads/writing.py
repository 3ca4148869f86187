"""Write one chunk of an upload: new comments, links to known ones, and the reviews it brings."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import F

from moderation.api.inputs import is_id
from moderation.bulk import insert_rows
from moderation.comments.intake import Taken, take_in
from moderation.comments.models import Comment, Source
from moderation.exports.rows import written_time
from moderation.queue.models import UNSCORED, QueueEntry
from moderation.reviews.models import Review
from moderation.reviews.submitting import stored_spans
from moderation.reviews.wholesale import decide_free
from moderation.uploads.items import Item
from moderation.uploads.models import Match, Upload
from moderation.uploads.progress import count_scored


def write_chunk(upload: Upload, items: Sequence[Item], twin_ids: Sequence[int]) -> None:
    """`twin_ids` are the uploads of the same file. Call it in a transaction."""
    comments = [item.comment for item in items]
    sources = Source.objects.filter(pk__in={c.source_id for c in comments if c.source_id})
    list(sources.select_for_update(no_key=True).order_by("pk").values_list("pk"))

    known = _in_twins(items, twin_ids) | _exported_from_here(items)
    taken = take_in(comments, [known.get(c.number) for c in comments], upload.pk, upload.created_at)
    matches = [
        (each.id, comment.line, comment.number)
        for comment, each in zip(comments, taken, strict=True)
        if each.outcome == "matched"
    ]
    insert_rows(Match, ("comment_id", "line", "number"), matches, upload_id=upload.pk)
    outcomes = Counter(each.outcome for each in taken)
    Upload.objects.filter(pk=upload.pk).update(
        erased=F("erased") + outcomes["erased"],
        matched=F("matched") + len(matches),
        edited=F("edited") + outcomes["edited"],
        reviews=F("reviews") + _add_reviews(upload, items, taken),
    )
    if matches or outcomes["erased"]:
        # The rest are counted when they are scored; the lock keeps that from happening meanwhile.
        entries = QueueEntry.objects.filter(UNSCORED, pk__in=[pk for pk, *_ in matches])
        unscored = set(entries.select_for_update().order_by("pk").values_list("pk", flat=True))
        done = outcomes["erased"] + sum(pk not in unscored for pk, *_ in matches)
        count_scored({upload.pk: done})


def _in_twins(items: Sequence[Item], twin_ids: Sequence[int]) -> dict[int | None, int]:
    numbers = (items[0].comment.number, items[-1].comment.number)
    rows = {"upload__in": twin_ids, "number__range": numbers}
    return {
        **dict(Match.objects.filter(**rows).values_list("number", "comment_id")),
        **dict(Comment.objects.filter(**rows).values_list("number", "pk")),
    }


def _exported_from_here(items: Sequence[Item]) -> dict[int | None, int]:
    numbers = {(*i.exported_as, i.comment.text): i.comment.number for i in items if i.exported_as}
    ids = [int(pk) for pk, *_ in numbers if is_id(pk)]
    stored = Comment.objects.filter(pk__in=ids).values_list("pk", "received_at", "text")
    keys = {(str(pk), written_time(received_at), text): pk for pk, received_at, text in stored}
    return {numbers[key]: pk for key, pk in keys.items() if key in numbers}


def _add_reviews(upload: Upload, items: Sequence[Item], taken: Sequence[Taken]) -> int:
    """A review made here is never replaced by a file's."""
    reviews = {
        each.id: Review(
            comment_id=each.id,
            moderator_id=upload.uploaded_by_id,
            spans=stored_spans(label.spans),
            decision=label.decision,
            reason=label.reason,
            origin=label.origin,
        )
        for item, each in zip(items, taken, strict=True)
        if (label := item.label) and each.id
    }
    # They are history, on which no outside system should act again.
    return decide_free(list(reviews.values()), quietly=True) if reviews else 0
