"""Who is calling, and how often they may."""

import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from knox import auth
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from moderation.accounts.models import Token


class TokenAuthentication(auth.TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> Any:
        # knox would fail on these while decoding the token or looking it up.
        if not (token.isascii() and token.isalnum()):
            raise AuthenticationFailed("Invalid token.")
        return super().authenticate_credentials(token)

    def _cleanup_token(self, token: AuthToken) -> bool:
        """No token expires, so knox need not read all of the owner's on every call."""
        return False


class PerToken(BaseThrottle):
    """A count for each minute of the clock. Pages are not limited."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if not isinstance(request.auth, AuthToken):
            return True
        key = f"calls:{request.auth.token_key}:{time.time() // 60}"
        cache.get_or_set(key, lambda: _allowance(request.auth), 120)
        return cache.decr(key) >= 0

    def wait(self) -> float:
        return 60 - time.time() % 60


def _allowance(secret: AuthToken) -> int:
    own = Token.objects.filter(secret=secret).values_list("calls_per_minute", flat=True).first()
    return own or settings.CALLS_PER_MINUTE
