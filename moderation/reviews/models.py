from django.db import models


class Decision(models.TextChoices):
    KEEP = "keep"
    REMOVE = "remove"


class Origin(models.TextChoices):
    REVIEW = "review", "Reviewed"
    IMPORT = "import", "Imported"
    COPY = "copy", "Decided with an identical comment"
    BULK = "bulk", "Decided in bulk"
    RULE = "rule", "Kept by a rule"


# Only in these did a person confirm the spans on that very comment.
CONFIRMED = (Origin.REVIEW, Origin.IMPORT)
# The others have no spans, which says nothing about the text.
WITH_SPANS = (*CONFIRMED, Origin.COPY)


class Review(models.Model):
    """Never changed: a later review supersedes it."""

    comment = models.ForeignKey("moderation.Comment", models.CASCADE, related_name="reviews")
    moderator = models.ForeignKey("moderation.User", models.PROTECT)
    prediction = models.ForeignKey("moderation.Prediction", models.RESTRICT, null=True)
    spans = models.JSONField()
    decision = models.CharField(max_length=8, choices=Decision)
    reason = models.CharField(max_length=200, blank=True)
    seconds = models.FloatField(null=True, help_text="How long it took.")
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.REVIEW)
    copy_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="copies")
    rule = models.ForeignKey(
        "moderation.Rule", models.SET_NULL, null=True, help_text="That made it, or that it audits."
    )
    supersedes = models.OneToOneField(
        "self", models.RESTRICT, null=True, related_name="superseded_by"
    )
    checks = models.ForeignKey(
        "self", models.RESTRICT, null=True, related_name="+", help_text="It is a second review."
    )
    agrees = models.BooleanField(null=True, help_text="With the review that it checks.")
    model_f1 = models.FloatField(null=True, help_text="Of the prediction, against these spans.")
    sampled = models.BooleanField(default=False, help_text="The comment was drawn at random.")
    unassisted = models.BooleanField(default=False, help_text="No highlights were shown.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
