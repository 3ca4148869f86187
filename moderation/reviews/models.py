from django.db import models


class Decision(models.TextChoices):
    KEEP = "keep"
    REMOVE = "remove"


class Review(models.Model):
    """Never changed: a later review supersedes it."""

    comment = models.ForeignKey("moderation.Comment", models.CASCADE, related_name="reviews")
    moderator = models.ForeignKey("moderation.User", models.PROTECT)
    prediction = models.ForeignKey("moderation.Prediction", models.RESTRICT, null=True)
    spans = models.JSONField()
    decision = models.CharField(max_length=8, choices=Decision)
    reason = models.CharField(max_length=200, blank=True)
    seconds = models.FloatField(null=True, help_text="From lease to decision.")
    supersedes = models.OneToOneField(
        "self", models.RESTRICT, null=True, related_name="superseded_by"
    )
    created_at = models.DateTimeField(auto_now_add=True)
