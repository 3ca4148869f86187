"""Carry out a cancelled or deleted upload's removal, a chunk at a time."""

from django.db import transaction

from moderation.bulk import CHUNK_COMMENTS
from moderation.comments.models import Comment
from moderation.queue.models import QueueEntry
from moderation.uploads.models import Match, Upload


def remove_more() -> bool:
    """False if there is nothing to remove."""
    removing = Upload.objects.filter(state__in=Upload.REMOVING)
    if not removing.exists():
        return False
    with transaction.atomic():
        if upload := removing.select_for_update(no_key=True).order_by("pk").first():
            _remove_chunk(upload)
    return True


def _remove_chunk(upload: Upload) -> None:
    matches = Match.objects.filter(upload=upload).values_list("pk", flat=True)
    if Match.objects.filter(pk__in=list(matches[: 10 * CHUNK_COMMENTS])).delete()[0]:
        return
    doomed = upload.comments.all()
    if upload.state == Upload.State.CANCELLING:
        doomed = doomed.filter(reviews=None)
    if not (ids := list(doomed.order_by("pk").values_list("pk", flat=True)[:CHUNK_COMMENTS])):
        return _finish(upload)
    # With the entries locked, no review can arrive between the check and the deletion.
    list(QueueEntry.objects.filter(pk__in=ids).select_for_update().order_by("pk").values_list("pk"))
    _hand_over(ids)
    doomed.filter(pk__in=ids).only("pk").delete()
    return None


def _hand_over(comment_ids: list[int]) -> None:
    """A comment that another upload also has becomes that upload's."""
    matches = Match.objects.filter(comment__in=comment_ids).order_by("-pk")
    for match in {match.comment_id: match for match in matches}.values():
        Comment.objects.filter(pk=match.comment_id).update(
            upload=match.upload_id, line=match.line, number=match.number
        )
        QueueEntry.objects.filter(pk=match.comment_id).update(upload_key=match.upload_id)
        match.delete()


def _finish(upload: Upload) -> None:
    if upload.state == Upload.State.CANCELLING:
        kept = upload.comments.count()
        Upload.objects.filter(pk=upload.pk).update(
            state=Upload.State.CANCELLED, imported=kept, matched=0, erased=0
        )
        return
    upload.file.delete(save=False)
    upload.report.delete(save=False)
    upload.delete()
