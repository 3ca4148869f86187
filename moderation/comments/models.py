from typing import Any

from django.db import models
from django.db.models import Func, Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan, IsNull
from django.utils import timezone

from moderation.files.limits import NAME_CHARACTERS

# When it was written, or if that is unknown, received.
WHEN = Coalesce("time", "received_at")


class ExtraBytes(Func):
    """How many more bytes than characters a text has in UTF-8."""

    template = "(octet_length(%(expressions)s) - length(%(expressions)s))"
    output_field = models.IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **options: Any) -> Any:
        template = "(length(CAST(%(expressions)s AS BLOB)) - length(%(expressions)s))"
        return self.as_sql(compiler, connection, template=template, **options)


BEYOND_ASCII = Q(GreaterThan(ExtraBytes("text"), 0))


class Source(models.Model):
    """A site or channel, within which an outside id names one comment."""

    name = models.CharField(max_length=200, unique=True)
    columns = models.JSONField(default=list, help_text="Of the comments posted through the API.")

    def __str__(self) -> str:
        return self.name


class Comment(models.Model):
    """The text is exactly as received, because every span counts its characters."""

    text = models.TextField()
    upload = models.ForeignKey(
        "moderation.Upload", models.CASCADE, related_name="comments", null=True, db_index=False
    )
    line = models.PositiveIntegerField(null=True, help_text="Where its row starts in the file.")
    number = models.PositiveIntegerField(null=True, help_text="How many comments precede it there.")
    columns = models.JSONField(default=dict, help_text="The row's other cells, by column name.")

    source = models.ForeignKey(Source, models.PROTECT, null=True, db_index=False)
    outside_id = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    author = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    time = models.DateTimeField(null=True, help_text="When it was written.")
    thread = models.TextField(blank=True)
    parent = models.TextField(blank=True, help_text="The outside id of the comment it answers.")
    edit_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="edits", db_index=False
    )
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["upload", "id"], name="comment_in_file_order"),
            models.Index(fields=["upload", "number"], name="comment_by_number"),
            models.Index(fields=["outside_id", "source"], name="comment_by_outside_id"),
            # Always true. It keeps SQLite from visiting all comments in this order for other ends.
            models.Index(WHEN, condition=Q(IsNull(WHEN, False)), name="comment_by_time"),
            models.Index(ExtraBytes("text"), condition=BEYOND_ASCII, name="comment_beyond_ascii"),
            models.Index(
                fields=["edit_of"], condition=Q(edit_of__isnull=False), name="comment_edits"
            ),
        ]


class Prediction(models.Model):
    comment = models.ForeignKey(Comment, models.CASCADE, related_name="predictions")
    model = models.ForeignKey("moderation.ModelVersion", models.PROTECT, db_index=False)
    score = models.FloatField()
    spans = models.JSONField()
    suggestions = models.JSONField(default=list, help_text="Words just short of being marked.")
    kinds = models.JSONField(default=dict, help_text="The part of the score due to each.")
    readable = models.BooleanField(default=True, help_text="In a language that the model knows.")
    shown = models.BooleanField(default=False, help_text="Kept when a newer model replaces it.")
