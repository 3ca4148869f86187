from datetime import datetime
from typing import Any, Self

from django.db import models
from django.db.models import Expression, F, Q
from django.utils import timezone

WAITING = Q(review__isnull=True, priority__isnull=False)
UNSCORED = Q(scored_by__isnull=True)
SCORED = Q(scored_by__isnull=False)
POSTED = Q(upload_key__isnull=True)
ESCALATED = Q(escalated_at__isnull=False)
LIKELY_THREAT = Q(review__isnull=True, threat_since__isnull=False)
AWAITS_AUDIT = Q(review__isnull=True, audit_of__isnull=False)
AGED_PRIORITY = F("priority") + F("head_start")


class State(models.TextChoices):
    UNSCORED = "unscored"
    WAITING = "waiting"
    ESCALATED = "escalated"
    KEPT = "kept"
    REMOVED = "removed"
    DISPUTED = "disputed"


def state_of(is_scored: bool, is_escalated: bool, is_disputed: bool, decision: str | None) -> str:
    if decision:
        return "disputed" if is_disputed else "kept" if decision == "keep" else "removed"
    return "escalated" if is_escalated else "waiting" if is_scored else "unscored"


def _index(name: str, condition: Q, *fields: str) -> models.Index:
    return models.Index(fields=fields, condition=condition, name=f"queue_{name}")


class QueueEntry(models.Model):
    """All that changes about a comment, in one narrow row that is locked for every change."""

    comment = models.OneToOneField(
        "moderation.Comment", models.CASCADE, primary_key=True, related_name="entry"
    )
    prediction = models.ForeignKey("moderation.Prediction", models.RESTRICT, null=True)
    review = models.ForeignKey("moderation.Review", models.RESTRICT, null=True, db_index=False)
    priority = models.FloatField(null=True, help_text="The current score.")
    head_start = models.FloatField(default=0)
    kinds = models.PositiveSmallIntegerField(default=0, help_text="A bit per predicted kind.")
    threat_since = models.DateTimeField(null=True)
    escalated_at = models.DateTimeField(null=True)
    needs_person = models.BooleanField(default=False, help_text="No rule may decide it.")
    audit_of = models.ForeignKey("moderation.Rule", models.SET_NULL, null=True, db_index=False)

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
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Claims with no result yet.")

    # Copied from the comment, so that one index can both filter and order.
    characters = models.PositiveIntegerField()
    upload_key = models.BigIntegerField(null=True)
    source_key = models.BigIntegerField(null=True)
    text_key = models.BigIntegerField(default=0)
    author_key = models.BigIntegerField(null=True)

    _as_read: dict[str, Any]

    class Meta:
        # An unscored comment is in few of these, which keeps importing fast.
        indexes = [
            _index("order", WAITING, "-priority", "comment"),
            models.Index(AGED_PRIORITY.desc(), "comment", condition=WAITING, name="queue_aged"),
            models.Index(
                "source_key",
                AGED_PRIORITY.desc(),
                "comment",
                condition=WAITING,
                name="queue_aged_of_source",
            ),
            _index("age_order", WAITING, "comment"),
            _index("of_upload", WAITING, "upload_key", "-priority", "comment"),
            _index("of_source", WAITING, "source_key", "-priority", "comment"),
            _index("escalations", ESCALATED, "escalated_at"),
            _index("threats", LIKELY_THREAT, "threat_since", "comment"),
            _index("audits", AWAITS_AUDIT, "comment"),
            _index("disputes", Q(disputed=True), "comment"),
            _index("second_reviews", Q(second_review_since__isnull=False), "second_review_since"),
            _index("unscored", UNSCORED, "comment"),
            _index("unscored_posts", UNSCORED & POSTED, "comment"),
            _index("rescoring_order", WAITING, "scored_by", "-priority", "comment"),
            _index("leases", Q(leased_to__isnull=False), "leased_to"),
            _index("texts", SCORED, "text_key"),
            _index("decided_authors", Q(review__isnull=False), "author_key"),
            _index("reviews", Q(review__isnull=False), "review"),
        ]

    @property
    def holder_id(self) -> int | None:
        """Who has the comment on screen. A lease that ran out holds nothing."""
        is_current = self.leased_until is not None and self.leased_until > timezone.now()
        return self.leased_to_id if is_current else None

    @property
    def state(self) -> str:
        decision = self.review.decision if self.review else None
        return state_of(bool(self.prediction_id), bool(self.escalated_at), self.disputed, decision)

    def is_blind_for(self, user_id: int) -> bool:
        """Whoever holds a decided comment is reviewing it a second time, and must not peek."""
        return self.review_id is not None and self.holder_id == user_id

    @classmethod
    def from_db(cls, *args: Any, **options: Any) -> Self:
        entry = super().from_db(*args, **options)
        entry._as_read = dict(vars(entry))
        return entry

    def save_changes(self) -> None:
        """SQLite rewrites every index over a column that an UPDATE names, changed or not."""
        names = (field.attname for field in self._meta.concrete_fields)
        self.save(update_fields=[n for n in names if getattr(self, n) != self._as_read[n]])
        self._as_read = dict(vars(self))

    def release(self) -> None:
        self.leased_to = self.leased_at = self.leased_until = None


class Skip(models.Model):
    """The moderator is not given the comment until then. Everyone else can be."""

    moderator = models.ForeignKey("moderation.User", models.CASCADE)
    comment = models.ForeignKey("moderation.Comment", models.CASCADE)
    until = models.DateTimeField()


def not_leased(now: datetime | Expression) -> Q:
    return Q(leased_until__isnull=True) | Q(leased_until__lte=now)
