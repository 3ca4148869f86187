"""The escalations and likely threats that wait for a lead."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Min, Q
from django.utils import timezone

from moderation.queue.models import ESCALATED, LIKELY_THREAT, QueueEntry
from moderation.team.models import Team
from moderation.webhooks.models import Topic
from moderation.webhooks.publishing import publish_plain


def urgent() -> dict[str, int]:
    """`overdue` is true once the oldest has waited longer than the team allows."""
    escalated, threats = (
        QueueEntry.objects.filter(which).aggregate(count=Count("pk"), since=Min(since))
        for which, since in (
            (ESCALATED, "escalated_at"),
            (LIKELY_THREAT & ~ESCALATED, "threat_since"),
        )
    )
    now = timezone.now()
    oldest = min(each["since"] or now for each in (escalated, threats))
    minutes = int((now - oldest).total_seconds() // 60)
    return {
        "escalations": escalated["count"],
        "threats": threats["count"],
        "longest_wait_minutes": minutes,
        "overdue": minutes >= Team.current().overdue_minutes,
    }


def announce_overdue() -> None:
    """Once per allowed wait, for as long as something is overdue."""
    if not (figures := urgent())["overdue"]:
        return
    team, now = Team.current(), timezone.now()
    quiet = Q(alerted_at=None) | Q(alerted_at__lte=now - timedelta(minutes=team.overdue_minutes))
    with transaction.atomic():
        if Team.objects.filter(quiet).update(alerted_at=now):
            publish_plain(Topic.OVERDUE, figures)
