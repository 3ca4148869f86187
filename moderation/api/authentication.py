"""Who is calling, and how often they may."""

import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from knox import auth
from knox.crypto import hash_token
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from moderation.accounts.models import Token
from moderation.prepared import Prepared, Slot

_WITH_DIGEST = Prepared(AuthToken.objects.select_related("user").filter(digest=Slot("digest")))


class TokenAuthentication(auth.TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> Any:
        """No token expires, so knox need not read all of the owner's on every call."""
        stored = token.isalnum() and _WITH_DIGEST.first(digest=hash_token(token.decode()))
        if not stored:
            raise AuthenticationFailed("Invalid token.")
        return self.validate_user(stored)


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
