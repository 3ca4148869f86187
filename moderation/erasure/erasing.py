"""Delete comments with their predictions and reviews, and every other copy of their text."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.accounts.models import User
from moderation.audit.models import Action, Event, record
from moderation.bulk import CHUNK_COMMENTS, in_chunks
from moderation.comments.filters import written_by
from moderation.comments.models import Comment
from moderation.comments.search import forget_deleted
from moderation.erasure.models import Erased, digest_of
from moderation.errors import Conflict, Refusal
from moderation.queue.models import UNSCORED, QueueEntry
from moderation.uploads.models import Upload
from moderation.uploads.progress import count_newly_scored


def erase_comment(admin: User, comment: Comment) -> int:
    """With its versions before and after any edit. Returns how many that was."""
    versions = Q(pk=comment.pk)
    if comment.source_id and comment.outside_id:
        versions = Q(source=comment.source_id, outside_id=comment.outside_id)
    _check_no_file_is_being_read()
    count = _erase(Comment.objects.filter(versions))
    record(admin, Action.ERASED, comment.pk, comments=count)
    return count


def erase_author(admin: User, author: str, source_id: int | None = None) -> int:
    """In one source, or in all."""
    if not author:
        raise Refusal("Name the author.")
    _check_no_file_is_being_read()
    theirs = Comment.objects.filter(written_by(author))
    count = _erase(theirs.filter(source=source_id) if source_id else theirs)
    record(admin, Action.ERASED, comments=count)
    return count


def expire_some() -> bool:
    """Delete decided comments that are past the retention period. False if there are none."""
    if not settings.RETENTION_DAYS:
        return False
    cutoff = timezone.now() - timedelta(days=settings.RETENTION_DAYS)
    _drop_files(Upload.objects.filter(created_at__lt=cutoff).exclude(state__in=Upload.READING))
    old = QueueEntry.objects.filter(review__created_at__lt=cutoff)
    ids = list(old.values_list("pk", flat=True)[:CHUNK_COMMENTS])
    if ids:
        _delete(ids)
    return bool(ids)


def _check_no_file_is_being_read() -> None:
    if Upload.objects.filter(state__in=[*Upload.READING, Upload.State.NEEDS_INPUT]).exists():
        raise Conflict("An upload that may hold the text has yet to be read. Finish or cancel it.")


def _erase(comments: QuerySet[Comment]) -> int:
    ids = list(comments.values_list("pk", flat=True))
    for chunk in in_chunks(ids):
        texts = Comment.objects.filter(pk__in=chunk).values_list("text", "author", "outside_id")
        digests = [Erased(digest_of(*each)) for each in texts]
        Erased.objects.bulk_create(digests, ignore_conflicts=True)
        _delete(chunk)
    # Which rows these held is not on record.
    _drop_files(Upload.objects.filter(state__in=[Upload.State.FAILED, Upload.State.CANCELLED]))
    forget_deleted()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return len(ids)


def _delete(ids: Sequence[int]) -> None:
    comments = Comment.objects.filter(pk__in=ids)
    holders = {*comments.values_list("upload"), *comments.values_list("match__upload")}
    _drop_files(Upload.objects.filter(pk__in=[pk for (pk,) in holders if pk]))
    with transaction.atomic():
        entries = QueueEntry.objects.filter(pk__in=ids).select_for_update().order_by("pk")
        # Or their uploads would wait for them for ever.
        count_newly_scored(list(entries.filter(UNSCORED).values_list("pk", flat=True)))
        # A note may quote the comment.
        Event.objects.filter(comment__in=ids).update(details={})
        comments.only("pk").delete()


def _drop_files(uploads: QuerySet[Upload]) -> None:
    for upload in uploads.exclude(file="").exclude(state__in=Upload.READING):
        upload.drop_file()
