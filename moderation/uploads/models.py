import uuid

from django.db import models


def _storage_name(upload: "Upload", filename: str) -> str:
    return f"uploads/{uuid.uuid4().hex}"


class Upload(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        IMPORTING = "importing"
        SCORING = "scoring"
        DONE = "done"
        NEEDS_INPUT = "needs_input"
        FAILED = "failed"

    IN_PROGRESS = (State.QUEUED, State.IMPORTING, State.SCORING)

    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_storage_name)
    uploaded_by = models.ForeignKey("moderation.User", models.PROTECT)
    text_column = models.TextField(blank=True)
    columns = models.JSONField(default=list)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    claimed_until = models.DateTimeField(null=True, help_text="An import worker is on it.")
    rows = models.PositiveIntegerField(default=0, help_text="Comments in the file.")
    imported = models.PositiveIntegerField(default=0)
    scored = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0, help_text="Rows that gave no comment.")
    problems = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def in_progress(self) -> bool:
        return self.state in self.IN_PROGRESS
