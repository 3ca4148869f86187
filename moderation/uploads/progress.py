from collections.abc import Mapping

from django.db.models import F

from moderation.uploads.models import Upload


def count_scored(newly_scored: Mapping[int, int]) -> None:
    """Add to each upload's count. Call it in the transaction that stores the predictions."""
    for upload_id, count in sorted(newly_scored.items()):
        upload = Upload.objects.filter(pk=upload_id)
        upload.update(scored=F("scored") + count)
        upload.filter(scored=F("rows")).update(state=Upload.State.DONE)
