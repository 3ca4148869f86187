from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

LONGEST_REASON = 200
# Below the score of a text that the model cannot read, so that no rule keeps one.
HIGHEST_RULE_SCORE = 0.4


def _check_reasons(reasons: str) -> None:
    if any(len(line) > LONGEST_REASON for line in reasons.splitlines()):
        raise ValidationError(f"A reason can have {LONGEST_REASON} characters.")


class Team(models.Model):
    """There is one row."""

    guidelines = models.TextField(blank=True, max_length=50_000)
    reasons = models.TextField(
        "Reasons for removal, one a line",
        blank=True,
        max_length=10_000,
        default="Insult\nThreat\nHate\nObscenity\nSpam",
        validators=[_check_reasons],
    )
    overdue_minutes = models.PositiveIntegerField(
        "Alert when an escalation or likely threat has waited (minutes)",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
    )
    alerted_at = models.DateTimeField(null=True, help_text="When webhooks last heard of that.")

    EDITABLE = ["guidelines", "reasons", "overdue_minutes"]

    @classmethod
    def current(cls) -> "Team":
        return cls.objects.get_or_create(pk=1)[0]

    @property
    def reason_list(self) -> list[str]:
        return [line.strip() for line in self.reasons.splitlines() if line.strip()]


class Rule(models.Model):
    """Keeps calm comments without a review."""

    below = models.FloatField(
        "Keep comments that score below",
        default=0.05,
        validators=[MinValueValidator(0), MaxValueValidator(HIGHEST_RULE_SCORE)],
    )
    source = models.ForeignKey(
        "moderation.Source", models.CASCADE, null=True, blank=True, help_text="Null is all."
    )
    audit_percent = models.PositiveSmallIntegerField(
        "Still review (%)", default=2, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    enabled = models.BooleanField(default=False)
    author = models.ForeignKey("moderation.User", models.PROTECT)
