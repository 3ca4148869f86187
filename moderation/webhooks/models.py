import base64
import secrets
import uuid

from django.core.validators import URLValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from moderation.webhooks.addresses import check_url


class Topic(models.TextChoices):
    SCORED = "comment.scored", "A comment is scored"
    DECIDED = "comment.decided", "A comment is kept or removed"
    REOPENED = "comment.reopened", "A decision is taken back"
    ESCALATED = "comment.escalated", "A comment is escalated"
    OVERDUE = "queue.overdue", "Escalations or threats wait too long"


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(models.Model):
    url = models.CharField(
        "Address", max_length=2_000, validators=[URLValidator(["http", "https"]), check_url]
    )
    topics = models.JSONField(default=list)
    secret = models.CharField(max_length=64, default=_new_secret)
    enabled = models.BooleanField(default=True)
    busy_until = models.DateTimeField(default=timezone.now, help_text="Claimed, or resting.")


class Delivery(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.UUIDField(default=uuid.uuid4)
    topic = models.CharField(max_length=24, choices=Topic)
    data = models.JSONField()
    state = models.CharField(max_length=12, choices=State, default=State.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, default=timezone.now)
    outcome = models.CharField(max_length=200, blank=True, help_text="Of the last attempt.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["webhook", "due_at"], condition=Q(due_at__isnull=False), name="delivery_due"
            )
        ]
