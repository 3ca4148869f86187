from django.db import models


class Comment(models.Model):
    """The text is exactly as received, because every span counts its characters."""

    text = models.TextField()
    upload = models.ForeignKey(
        "moderation.Upload", models.CASCADE, related_name="comments", db_index=False
    )
    line = models.PositiveIntegerField(help_text="Where the row starts in the uploaded file.")
    columns = models.JSONField(default=dict, help_text="The row's other cells, by column name.")

    class Meta:
        indexes = [models.Index(fields=["upload", "id"], name="comment_in_file_order")]


class Prediction(models.Model):
    comment = models.ForeignKey(Comment, models.CASCADE, related_name="predictions")
    model = models.ForeignKey("moderation.ModelVersion", models.PROTECT, db_index=False)
    score = models.FloatField()
    spans = models.JSONField()
    readable = models.BooleanField(default=True, help_text="In a language that the model knows.")
    shown = models.BooleanField(default=False, help_text="Kept when a newer model replaces it.")
