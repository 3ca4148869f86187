"""Which workers run, and how much work waits."""

from moderation.learning.models import UNFINISHED, Run
from moderation.nudges import Work
from moderation.queue.models import ESCALATED, LIKELY_THREAT, UNSCORED, WAITING, QueueEntry
from moderation.scoring.health import SCHEDULER, heard_lately
from moderation.scoring.models import Heartbeat
from moderation.uploads.models import Upload
from moderation.webhooks.models import Delivery


def workers() -> dict[str, list[Heartbeat]]:
    """Those heard from lately, by queue."""
    recent = list(heard_lately().order_by("pk"))
    names = [*(work.value for work in Work), SCHEDULER]
    return {name: [each for each in recent if each.queue == name] for name in names}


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
