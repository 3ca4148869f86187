"""Which workers run, and how much work waits."""

from django.utils import timezone

from moderation.learning.models import UNFINISHED, Run
from moderation.nudges import Work
from moderation.queue.models import ESCALATED, LIKELY_THREAT, UNSCORED, WAITING, QueueEntry
from moderation.scoring.health import SILENCE
from moderation.scoring.models import Heartbeat
from moderation.uploads.models import Upload
from moderation.webhooks.models import Delivery


def workers() -> dict[str, list[Heartbeat]]:
    """Those heard from lately, by queue."""
    recent = list(Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENCE).order_by("pk"))
    return {work.value: [each for each in recent if each.queue == work] for work in Work}


def backlog() -> dict[str, int]:
    entries = QueueEntry.objects
    return {
        "uploads_to_read": Upload.objects.filter(state__in=Upload.READING).count(),
        "comments_to_score": entries.filter(UNSCORED).count(),
        "comments_to_review": entries.filter(WAITING).count(),
        "escalations": entries.filter(ESCALATED).count(),
        "likely_threats": entries.filter(LIKELY_THREAT).count(),
        "webhooks_to_deliver": Delivery.objects.filter(due_at__isnull=False).count(),
        "runs_to_finish": Run.objects.filter(UNFINISHED).count(),
    }
