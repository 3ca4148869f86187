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

    @property
    def is_lead(self) -> bool:
        return self.role in LEADS

    @property
    def is_admin(self) -> bool:
        return self.role in ADMINS
