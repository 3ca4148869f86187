"""Turn an uploaded file into comments, one upload at a time so that each sees those before it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.files.mapping import NeedsTextColumn, choose_other_columns
from moderation.files.reader import CommentFile, open_comments
from moderation.files.table import UnreadableFile
from moderation.nudges import Work, nudge
from moderation.uploads.items import ItemMaker
from moderation.uploads.models import Upload
from moderation.uploads.surveying import Survey
from moderation.uploads.writing import write_chunk

# After this long without progress an import is taken to have died with its worker.
CLAIM = timedelta(seconds=30)
PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 200
CHECK_COLUMNS = "Check the columns, then start the import."

logger = logging.getLogger(__name__)


class _Lost(Exception):
    """The upload was cancelled, or another worker took it over."""


def import_next() -> bool:
    """Import the oldest unfinished upload. False if there is none to take."""
    upload = _claim()
    if upload is None:
        return False
    try:
        with _surveyed(upload) as survey:
            _write(upload, survey)
        if Upload.objects.filter(pk=upload.pk, erased__gt=0).exists():
            upload.drop_file()
    except NeedsTextColumn as error:
        _stop(upload, Upload.State.NEEDS_INPUT, str(error))
    except UnreadableFile as error:
        _stop(upload, Upload.State.FAILED, str(error))
    except FileNotFoundError:
        if upload.file and upload.file.storage.exists(upload.file.name):
            raise  # tempfile raises it too, on a full disk.
        _stop(upload, Upload.State.FAILED, "The worker cannot find the file in its storage.")
    except _Lost:
        pass
    except (DatabaseError, OSError):
        raise  # It may pass, and the import then resumes.
    except Exception:
        # Otherwise this file would be tried for ever, and hold up all those behind it.
        logger.exception("Upload %s failed.", upload.pk)
        _stop(upload, Upload.State.FAILED, "The file cannot be read. The server’s log says why.")
    return True


@transaction.atomic
def _claim() -> Upload | None:
    now = timezone.now()
    reading = Upload.objects.filter(state__in=Upload.READING).select_for_update(no_key=True)
    ids = list(reading.order_by("pk").values_list("pk", flat=True))
    if not ids or reading.filter(state=Upload.State.IMPORTING, claimed_until__gt=now).exists():
        return None
    oldest = Upload.objects.filter(pk=ids[0])
    oldest.update(state=Upload.State.IMPORTING, claimed_until=now + CLAIM)
    return oldest.get()


@contextmanager
def _surveyed(upload: Upload) -> Iterator[Survey]:
    beat_at = time.monotonic()

    def heartbeat() -> None:
        nonlocal beat_at
        if time.monotonic() - beat_at > 1:
            beat_at = time.monotonic()
            _update(upload)

    with TemporaryFile() as spool, TemporaryFile() as report:
        survey = Survey(spool, report)
        with upload.file.open("rb") as stream, open_comments(stream, upload.wanted) as file:
            _describe(upload, file)
            survey.read(file, ItemMaker(upload, file), heartbeat)
        if survey.skipped and not upload.report:
            upload.report.save("report", File(report), save=False)
            Upload.objects.filter(pk=upload.pk).update(report=upload.report.name)
        _update(
            upload,
            columns=file.columns,
            rows=survey.rows,
            skipped=survey.skipped,
            problems=survey.problems,
            fingerprint=survey.fingerprint,
        )
        yield survey


def _describe(upload: Upload, file: CommentFile) -> None:
    preview = [
        {name: cell[:PREVIEW_CHARACTERS] for name, cell in cells.items()}
        for cells in file.sample[:PREVIEW_ROWS]
    ]
    has_labels = bool(file.label_column()) and not file.is_own_export
    _update(upload, columns=file.columns, preview=preview, has_labels=has_labels)
    # If the text is in doubt, the question comes with the other fields already filled in.
    _update(upload, mapping=choose_other_columns(file.columns, {}))
    _update(upload, mapping=file.mapping())
    if not upload.confirmed:
        _stop(upload, Upload.State.NEEDS_INPUT, CHECK_COLUMNS)
        raise _Lost


def _write(upload: Upload, survey: Survey) -> None:
    twins = Upload.objects.filter(fingerprint=upload.fingerprint).exclude(pk=upload.pk)
    twin_ids = list(twins.values_list("pk", flat=True))
    for chunk in survey.chunks():
        if not (items := [item for item in chunk if (item.comment.number or 0) >= upload.imported]):
            _update(upload)
            continue
        with transaction.atomic():
            is_first, imported = not upload.imported, upload.imported + len(items)
            is_last = imported == upload.rows
            state = Upload.State.SCORING if is_last else Upload.State.IMPORTING
            _update(upload, imported=imported, state=state)
            write_chunk(upload, items, twin_ids)
            # Scoring goes on by itself while there is work, so it needs no nudge in between.
            if is_first or is_last:
                nudge(Work.SCORING)


def _stop(upload: Upload, state: Upload.State, message: str) -> None:
    unfinished = Upload.objects.filter(pk=upload.pk, state=Upload.State.IMPORTING)
    unfinished.update(state=state, problems=[{"line": None, "message": message}])


def _update(upload: Upload, **fields: Any) -> None:
    if not _ours(upload).update(claimed_until=timezone.now() + CLAIM, **fields):
        raise _Lost
    for name, value in fields.items():
        setattr(upload, name, value)


def _ours(upload: Upload) -> QuerySet[Upload]:
    return Upload.objects.filter(
        pk=upload.pk, state=Upload.State.IMPORTING, imported=upload.imported
    )
