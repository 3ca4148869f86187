from collections import Counter
from collections.abc import Collection, Mapping

from django.db.models import F

from moderation.comments.models import Comment
from moderation.uploads.models import Match, Upload


def count_newly_scored(comment_ids: Collection[int]) -> None:
    """In every upload that has them. Call it in the transaction that stores the predictions."""
    own = Comment.objects.filter(pk__in=comment_ids, upload__isnull=False)
    matched = Match.objects.filter(comment__in=comment_ids)
    uploads = own.values_list("upload").union(matched.values_list("upload"), all=True)
    count_scored(Counter(upload_id for (upload_id,) in uploads))


def count_scored(newly_scored: Mapping[int, int]) -> None:
    for upload_id, count in sorted(newly_scored.items()):
        upload = Upload.objects.filter(pk=upload_id)
        upload.update(scored=F("scored") + count)
        upload.filter(scored=F("rows"), state=Upload.State.SCORING).update(state=Upload.State.DONE)
