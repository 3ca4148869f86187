import uuid

from django.db import models

from moderation.files import own_format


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
        CANCELLING = "cancelling"
        CANCELLED = "cancelled"
        DELETING = "deleting"

    READING = (State.QUEUED, State.IMPORTING)
    REMOVING = (State.CANCELLING, State.DELETING)
    IN_PROGRESS = (*READING, State.SCORING, *REMOVING)

    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_storage_name)
    uploaded_by = models.ForeignKey("moderation.User", models.PROTECT)
    source = models.ForeignKey("moderation.Source", models.PROTECT, null=True)
    gold = models.BooleanField(default=False, help_text="Its labels become reviews.")
    confirmed = models.BooleanField(default=True, help_text="Otherwise it stops at the preview.")
    wanted = models.JSONField(default=dict, help_text="Columns that the uploader named, by field.")
    mapping = models.JSONField(default=dict, help_text="The column of each field that has one.")
    columns = models.JSONField(default=list)
    preview = models.JSONField(default=list, help_text="The first rows, shortened.")
    has_labels = models.BooleanField(default=False)
    fingerprint = models.CharField(
        max_length=64, blank=True, db_index=True, help_text="Of its rows, however it was saved."
    )
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    claimed_until = models.DateTimeField(null=True, help_text="An import worker is on it.")
    rows = models.PositiveIntegerField(default=0, help_text="Comments in the file.")
    imported = models.PositiveIntegerField(default=0)
    scored = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0, help_text="Rows that gave no comment.")
    matched = models.PositiveIntegerField(default=0, help_text="Comments already known.")
    edited = models.PositiveIntegerField(default=0, help_text="New texts under known ids.")
    erased = models.PositiveIntegerField(default=0, help_text="Left out: they had been erased.")
    reviews = models.PositiveIntegerField(default=0, help_text="Made from the file's labels.")
    problems = models.JSONField(default=list, help_text="The first of those in the report.")
    report = models.FileField(upload_to=_storage_name, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def in_progress(self) -> bool:
        return self.state in self.IN_PROGRESS

    @property
    def text_column(self) -> str:
        return self.mapping.get("text") or self.wanted.get("text", "")

    def drop_file(self) -> None:
        """And the preview. Neither is needed once the file has been read."""
        self.file.delete(save=False)
        Upload.objects.filter(pk=self.pk).update(file="", preview=[])

    @property
    def kept_columns(self) -> list[str]:
        """The names under which its comments keep their other cells."""
        names = [name for name in self.columns if name != self.text_column]
        if own_format.ID in names:
            return list(filter(None, map(own_format.original_name, names)))
        return names


class Match(models.Model):
    """A row of an upload that is a comment which was already there."""

    upload = models.ForeignKey(Upload, models.CASCADE, db_index=False)
    comment = models.ForeignKey("moderation.Comment", models.CASCADE)
    line = models.PositiveIntegerField()
    number = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["upload", "number"], name="match_by_number")]
