"""Who may call what, for pages and for the API."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from moderation.accounts.models import Role, User

View = Callable[..., HttpResponseBase]


def caller(request: HttpRequest | Request) -> User:
    """The user of a request that has passed one of the checks below."""
    return cast(User, request.user)


def page_for(roles: Collection[Role]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                # htmx would follow a redirect and put the sign-in page inside the current one.
                if is_htmx(request):
                    return HttpResponseClientRefresh()
                return redirect_to_login(request.get_full_path())
            if request.user.role not in roles:
                raise PermissionDenied
            return view(request, **kwargs)

        return checked

    return decorate


def api_for(roles: Collection[Role]) -> type[BasePermission]:
    class HasRole(BasePermission):
        message = f"This call needs one of these roles: {', '.join(sorted(roles))}."

        def has_permission(self, request: Request, view: APIView) -> bool:
            return request.user.is_authenticated and request.user.role in roles

    return HasRole


def is_htmx(request: HttpRequest) -> bool:
    return bool(request.htmx)  # type: ignore[attr-defined]
