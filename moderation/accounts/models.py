from django.contrib.auth.models import AbstractUser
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

    @property
    def is_lead(self) -> bool:
        return self.role in LEADS

    @property
    def is_admin(self) -> bool:
        return self.role in ADMINS
