"""Which model is live."""

from django.db import transaction

from moderation.learning.models import ModelVersion
from moderation.nudges import Work, nudge


def live_version_id() -> int | None:
    """None until a worker has installed the first model."""
    return ModelVersion.objects.filter(live=True).values_list("pk", flat=True).first()


@transaction.atomic
def make_live(version: ModelVersion) -> None:
    ModelVersion.objects.filter(live=True).update(live=False)
    ModelVersion.objects.filter(pk=version.pk).update(live=True)
    nudge(Work.SCORING)
