"""Which model is live."""

from django.db import transaction

from moderation.learning.models import ModelVersion
from moderation.nudges import Work, nudge


def live_version_id() -> int | None:
    """None until a worker has installed the first model."""
    return ModelVersion.objects.filter(live=True).values_list("pk", flat=True).first()


@transaction.atomic
def make_live(version: ModelVersion, replacing: int | None = None) -> bool:
    """False, with nothing changed, if `replacing` is given and is no longer the live version."""
    # Locking the oldest version makes two changes take turns, whichever is live.
    ModelVersion.objects.select_for_update(no_key=True).order_by("pk").first()
    if replacing and live_version_id() != replacing:
        return False
    ModelVersion.objects.filter(live=True).update(live=False)
    ModelVersion.objects.filter(pk=version.pk).update(live=True)
    nudge(Work.SCORING)
    return True
