"""How allauth's sign-in fits Toxmark: nobody signs up, and every sign-in is recorded."""

from typing import Any, NoReturn

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect

from moderation.accounts.models import REVIEWERS, User
from moderation.audit.models import Action, record


class Accounts(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        record(user, Action.SIGNED_IN)

    def respond_user_inactive(self, request: HttpRequest, user: User) -> Any:
        messages.error(request, "This account has been deactivated.")
        return redirect("account_login")


class SingleSignOn(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, login: SocialLogin) -> None:
        """The first time, a verified email address must be the name of someone an admin added."""
        if login.is_existing:
            return
        people = User.objects.filter(is_active=True, role__in=REVIEWERS, socialaccount=None)
        for address in login.email_addresses:
            if address.verified and (
                person := people.filter(username__iexact=address.email).first()
            ):
                return login.connect(request, person)
        _refuse(request, "Ask an admin to add you, with your verified email address as your name.")

    def on_authentication_error(self, request: HttpRequest, *more: Any, **named: Any) -> None:
        _refuse(request, "Single sign-on did not finish. Try again, or use a password.")


def _refuse(request: HttpRequest, message: str) -> NoReturn:
    messages.error(request, message)
    raise ImmediateHttpResponse(redirect("account_login"))
