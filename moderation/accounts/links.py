"""One-time links: for the first admin, and for everyone the admins add."""

from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from moderation.accounts.models import Role, User

SETUP_LIFETIME = timedelta(days=1)
_SETUP_SALT = "toxmark.setup"


def needs_setup() -> bool:
    """True until an admin can sign in. One who has only an API token cannot."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    return not admins.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def setup_path() -> str:
    return reverse("setup", args=[signing.dumps(1, salt=_SETUP_SALT).replace(":", ".")])


def is_open_setup_token(token: str) -> bool:
    try:
        signing.loads(token.replace(".", ":"), salt=_SETUP_SALT, max_age=SETUP_LIFETIME)
    except signing.BadSignature:
        return False
    return needs_setup()


def join_path(user: User) -> str:
    """Where a person chooses a password. The link dies when they do, or after three days."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("join", args=[user_id, default_token_generator.make_token(user)])
