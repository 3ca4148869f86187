from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

WAITING = Q(review__isnull=True, priority__isnull=False)
UNSCORED = Q(scored_by__isnull=True)


class QueueEntry(models.Model):
    """All that changes about a comment, in one narrow row that is locked for every change."""

    comment = models.OneToOneField(
        "moderation.Comment", models.CASCADE, primary_key=True, related_name="entry"
    )
    prediction = models.ForeignKey("moderation.Prediction", models.RESTRICT, null=True)
    review = models.ForeignKey("moderation.Review", models.RESTRICT, null=True, db_index=False)
    priority = models.FloatField(null=True)

    leased_to = models.ForeignKey("moderation.User", models.SET_NULL, null=True, db_index=False)
    leased_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(null=True)
    sampled = models.BooleanField(default=False, help_text="This lease was drawn at random.")
    unassisted = models.BooleanField(default=False, help_text="This lease shows no highlights.")

    second_review_since = models.DateTimeField(null=True, help_text="It waits for one.")
    disputed = models.BooleanField(default=False, help_text="Its two reviews disagree.")

    scored_by = models.ForeignKey(
        "moderation.ModelVersion", models.PROTECT, null=True, db_index=False
    )
    claimed_until = models.DateTimeField(null=True, help_text="A scoring worker is on it.")
    characters = models.PositiveIntegerField(help_text="Sizes a scoring batch without its texts.")

    class Meta:
        indexes = [
            models.Index(fields=["-priority", "comment"], condition=WAITING, name="queue_order"),
            models.Index(fields=["comment"], condition=WAITING, name="queue_age_order"),
            models.Index(fields=["comment"], condition=Q(disputed=True), name="queue_disputes"),
            models.Index(
                fields=["second_review_since"],
                condition=Q(second_review_since__isnull=False),
                name="queue_second_reviews",
            ),
            models.Index(fields=["comment"], condition=UNSCORED, name="queue_unscored"),
            models.Index(
                fields=["scored_by", "-priority", "comment"],
                condition=WAITING,
                name="queue_rescoring_order",
            ),
            models.Index(
                fields=["leased_to"], condition=Q(leased_to__isnull=False), name="queue_leases"
            ),
        ]

    @property
    def holder_id(self) -> int | None:
        """Who has the comment on screen. A lease that ran out holds nothing."""
        is_current = self.leased_until is not None and self.leased_until > timezone.now()
        return self.leased_to_id if is_current else None


def not_leased(now: datetime) -> Q:
    return Q(leased_until__isnull=True) | Q(leased_until__lte=now)
