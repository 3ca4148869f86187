"""What people ask of an upload. A worker does the reading and the removing."""

from collections.abc import Mapping

from django.core.exceptions import PermissionDenied
from django.core.files import File
from django.db import transaction

from moderation.accounts.models import User
from moderation.audit.models import Action, record
from moderation.comments.intake import source_named
from moderation.errors import Conflict, TooLarge
from moderation.files.limits import FILE_BYTES, FILE_TOO_LARGE
from moderation.nudges import Work, nudge
from moderation.uploads.models import Upload


def receive_upload(
    file: File,
    uploaded_by: User,
    wanted: Mapping[str, str] = {},
    source: str = "",
    gold: bool = False,
    preview: bool = False,
) -> Upload:
    if file.size > FILE_BYTES:
        raise TooLarge(FILE_TOO_LARGE)
    if gold and not uploaded_by.is_lead:
        raise PermissionDenied("Only a lead or an admin can import reviews.")
    upload = Upload.objects.create(
        name=file.name or "",
        file=file,
        uploaded_by=uploaded_by,
        wanted=dict(wanted),
        source=source_named(source) if source else None,
        gold=gold,
        confirmed=not preview,
    )
    record(uploaded_by, Action.UPLOADED, upload=upload.pk, name=upload.name, gold=gold)
    nudge(Work.IMPORTING)
    return upload


def choose_columns(upload: Upload, wanted: Mapping[str, str]) -> None:
    waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.NEEDS_INPUT)
    if not waiting.update(
        state=Upload.State.QUEUED, wanted=upload.wanted | dict(wanted), confirmed=True, problems=[]
    ):
        raise Conflict("This upload is not waiting for its columns.")
    nudge(Work.IMPORTING)
    upload.refresh_from_db()


@transaction.atomic
def cancel_upload(upload: Upload, by: User) -> None:
    """Its comments that nobody has reviewed are taken out again."""
    _check_owner(upload, by)
    unfinished = (*Upload.READING, Upload.State.SCORING, Upload.State.NEEDS_INPUT)
    if not Upload.objects.filter(pk=upload.pk, state__in=unfinished).update(state="cancelling"):
        raise Conflict("This upload has already ended.")
    _removing(upload, by, Action.CANCELLED_UPLOAD)


@transaction.atomic
def delete_upload(upload: Upload, by: User) -> None:
    """With its file, its comments and their reviews."""
    if not by.is_lead:
        raise PermissionDenied("Only a lead or an admin can delete an upload.")
    Upload.objects.filter(pk=upload.pk).update(state=Upload.State.DELETING)
    _removing(upload, by, Action.DELETED_UPLOAD)


def _check_owner(upload: Upload, user: User) -> None:
    if not user.is_lead and upload.uploaded_by_id != user.pk:
        raise PermissionDenied("This upload is someone else’s.")


def _removing(upload: Upload, by: User, action: Action) -> None:
    record(by, action, upload=upload.pk, name=upload.name)
    nudge(Work.IMPORTING)
    upload.refresh_from_db()
