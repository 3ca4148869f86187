from typing import Any

from django.db import models


class Action(models.TextChoices):
    REVIEWED = "reviewed"
    SKIPPED = "skipped"
    ESCALATED = "escalated"
    UNDID = "undid"
    REOPENED = "reopened"
    SUGGESTED = "suggested", "Suggested a score"
    ACTED_IN_BULK = "acted_in_bulk", "Acted in bulk"
    UPLOADED = "uploaded"
    CANCELLED_UPLOAD = "cancelled_upload", "Cancelled an upload"
    DELETED_UPLOAD = "deleted_upload", "Deleted an upload"
    ERASED = "erased"
    EXPORTED = "exported"
    SIGNED_IN = "signed_in", "Signed in"
    ADDED_PERSON = "added_person", "Added a person"
    CHANGED_PERSON = "changed_person", "Changed a person"
    MADE_LINK = "made_link", "Made a password link"
    MADE_TOKEN = "made_token", "Made a token"
    REVOKED_TOKEN = "revoked_token", "Revoked a token"
    CHANGED_SETTINGS = "changed_settings", "Changed settings"
    CHANGED_RULE = "changed_rule", "Changed a rule"
    CHANGED_WEBHOOK = "changed_webhook", "Changed a webhook"
    STARTED_RUN = "started_run", "Started a run"
    CANCELLED_RUN = "cancelled_run", "Cancelled a run"
    MADE_LIVE = "made_live", "Made a model live"
    ROLLED_BACK = "rolled_back", "Rolled back"
    DOWNLOADED_MODEL = "downloaded_model", "Downloaded a model"


class Event(models.Model):
    """Never changed. It names a comment by id and never holds its text."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(
        "moderation.User", models.PROTECT, null=True, help_text="Null is Toxmark or its commands."
    )
    action = models.CharField(max_length=24, choices=Action)
    # No constraint, so that the entry outlives a deleted comment.
    comment = models.ForeignKey(
        "moderation.Comment", models.DO_NOTHING, null=True, db_constraint=False
    )
    details = models.JSONField(default=dict)


def record(actor: Any, action: Action, comment_id: int | None = None, /, **details: Any) -> None:
    Event.objects.create(actor=actor, action=action, comment_id=comment_id, details=details)
