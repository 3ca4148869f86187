"""Take a file in, for a worker to import."""

from django.core.files import File

from moderation.accounts.models import User
from moderation.errors import Conflict, TooLarge
from moderation.nudges import Work, nudge
from moderation.uploads.limits import FILE_BYTES, FILE_TOO_LARGE
from moderation.uploads.models import Upload


def receive_upload(file: File, uploaded_by: User, text_column: str = "") -> Upload:
    if file.size > FILE_BYTES:
        raise TooLarge(FILE_TOO_LARGE)
    upload = Upload.objects.create(
        name=file.name or "", file=file, uploaded_by=uploaded_by, text_column=text_column
    )
    nudge(Work.IMPORTING)
    return upload


def choose_text_column(upload: Upload, text_column: str) -> None:
    waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.NEEDS_INPUT)
    if not waiting.update(state=Upload.State.QUEUED, text_column=text_column, problems=[]):
        raise Conflict("This upload is not waiting for a text column.")
    nudge(Work.IMPORTING)
    upload.refresh_from_db()
