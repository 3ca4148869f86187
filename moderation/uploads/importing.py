"""Turn an uploaded file into comments. A file that cannot be read whole adds none."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from moderation.comments.models import Comment
from moderation.nudges import Work, nudge
from moderation.queue.models import QueueEntry
from moderation.uploads.models import Upload
from moderation.uploads.reader import CommentFile, NeedsTextColumn, Row, UnreadableFile

# A chunk is written in one transaction, which on SQLite holds up every review.
CHUNK_ROWS = 250
# After this long without progress an import is taken to have died with its worker.
CLAIM = timedelta(seconds=30)
LISTED_PROBLEMS = 1_000


def import_next() -> bool:
    """Import the oldest unfinished upload. False if there is none."""
    upload = _claim()
    if upload is None:
        return False
    try:
        with upload.file.open("rb") as stream:
            file = CommentFile(stream.read(), upload.text_column)
        _survey(upload, file)
        _write_comments(upload, file)
    except NeedsTextColumn as error:
        _stop(upload, Upload.State.NEEDS_INPUT, str(error), columns=error.columns)
    except UnreadableFile as error:
        _stop(upload, Upload.State.FAILED, str(error))
    except FileNotFoundError:
        _stop(upload, Upload.State.FAILED, "The worker cannot find the file in its storage.")
    return True


def _claim() -> Upload | None:
    now = timezone.now()
    abandoned = Q(state=Upload.State.IMPORTING, claimed_until__lte=now)
    free = Upload.objects.filter(Q(state=Upload.State.QUEUED) | abandoned)
    with transaction.atomic():
        if upload := free.select_for_update(skip_locked=True).order_by("pk").first():
            _update(upload, state=Upload.State.IMPORTING, claimed_until=now + CLAIM)
    return upload


def _survey(upload: Upload, file: CommentFile) -> None:
    """Read the whole file before writing any of it."""
    rows = skipped = 0
    problems: list[dict[str, Any]] = []
    for row in file.rows():
        if problem := _problem(row):
            skipped += 1
            if len(problems) < LISTED_PROBLEMS:
                problems.append({"line": row.line, "message": problem})
        else:
            rows += 1
    if not rows:
        first = " Line {line}: {message}".format(**problems[0]) if problems else ""
        raise UnreadableFile(f"The file has a header but no comments.{first}")
    found = {"columns": file.columns, "text_column": file.text_column}
    _update(upload, rows=rows, skipped=skipped, problems=problems, **found)
    upload.rows = rows


def _write_comments(upload: Upload, file: CommentFile) -> None:
    rows: Iterator[Row] = (row for row in file.rows() if not _problem(row))
    rows = islice(rows, upload.imported, None)
    while chunk := list(islice(rows, CHUNK_ROWS)):
        comments = [
            Comment(upload_id=upload.pk, line=row.line, text=row.text, columns=row.columns)
            for row in chunk
        ]
        imported = upload.imported + len(chunk)
        state = Upload.State.SCORING if imported == upload.rows else Upload.State.IMPORTING
        with transaction.atomic():
            # Updating nothing means that another worker took over and wrote this chunk.
            if not Upload.objects.filter(pk=upload.pk, imported=upload.imported).update(
                imported=imported, state=state, claimed_until=timezone.now() + CLAIM
            ):
                return
            QueueEntry.objects.bulk_create(
                QueueEntry(comment_id=comment.pk, characters=len(comment.text))
                for comment in Comment.objects.bulk_create(comments)
            )
            # Scoring goes on by itself while there is work, so it needs no nudge in between.
            if not upload.imported or state == Upload.State.SCORING:
                nudge(Work.SCORING)
        upload.imported = imported


def _problem(row: Row) -> str:
    return row.problem or ("" if row.text.strip() else "The text is empty.")


def _stop(upload: Upload, state: Upload.State, message: str, **fields: Any) -> None:
    _update(upload, state=state, problems=[{"line": None, "message": message}], **fields)


def _update(upload: Upload, **fields: Any) -> None:
    Upload.objects.filter(pk=upload.pk).update(**fields)
