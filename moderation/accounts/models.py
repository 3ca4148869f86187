from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class Role(models.TextChoices):
    MODERATOR = "moderator"
    LEAD = "lead"
    ADMIN = "admin"
    SERVICE = "service"


REVIEWERS = frozenset({Role.MODERATOR, Role.LEAD, Role.ADMIN})
UPLOADERS = frozenset({Role.LEAD, Role.ADMIN, Role.SERVICE})
LEADS = frozenset({Role.LEAD, Role.ADMIN})
ADMINS = frozenset({Role.ADMIN})


class User(AbstractUser):
    role = models.CharField(max_length=16, choices=Role, default=Role.MODERATOR)
    teaches = models.BooleanField(default=True, help_text="Models train on their reviews.")
    leases = models.PositiveIntegerField(default=0, help_text="Spaces out their samples.")

    blur = models.BooleanField("Blur highlighted words until I reveal them", default=False)
    warn = models.BooleanField("Warn me before a likely threat or identity attack", default=False)
    avoided_kinds = models.JSONField(default=list, blank=True)
    break_minutes = models.PositiveSmallIntegerField(
        "Remind me to take a break after (minutes; 0 is never)",
        default=0,
        validators=[MaxValueValidator(480)],
    )
    shortcuts = models.BooleanField("Use single keys as shortcuts", default=True)

    @property
    def is_lead(self) -> bool:
        return self.role in LEADS

    @property
    def is_admin(self) -> bool:
        return self.role in ADMINS


PREFERENCES = ["blur", "warn", "avoided_kinds", "break_minutes", "shortcuts"]


class Token(models.Model):
    """What is ours of an API token. knox keeps its hash."""

    secret = models.OneToOneField("knox.AuthToken", models.CASCADE, related_name="details")
    name = models.CharField(max_length=100, blank=True)
    calls_per_minute = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10**9)],
        help_text="Empty is the site’s default.",
    )

    @property
    def prefix(self) -> str:
        return self.secret.token_key[:8]
