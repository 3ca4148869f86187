"""Setting up, signing in, and one's own preferences."""

from typing import Any

from allauth.account.views import LoginView
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from moderation.accounts import links
from moderation.accounts.access import caller, page_for
from moderation.accounts.forms import FirstAdminForm, PreferencesForm
from moderation.accounts.models import PREFERENCES, REVIEWERS, Role, User
from moderation.audit.models import Action, record


@page_for(REVIEWERS)
def home(request: HttpRequest) -> HttpResponse:
    return redirect("uploads" if caller(request).is_lead else "review")


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not links.is_open_setup_token(token):
        return render(request, "accounts/dead_link.html", status=404)
    form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN), label_suffix="")
    if form.is_valid():
        login(request, admin := form.save())
        record(admin, Action.ADDED_PERSON, person=admin.username, role=admin.role)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        own = {"needs_setup": links.needs_setup(), "single_sign_on": settings.SINGLE_SIGN_ON}
        return super().get_context_data(**kwargs) | own


class Join(PasswordResetConfirmView):
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        # A link must not stand in for the second factor.
        self.post_reset_login = not is_mfa_enabled(self.user)
        return super().form_valid(form)

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def get_template_names(self) -> list[str]:
        return ["accounts/join.html" if self.validlink else "accounts/dead_link.html"]


@page_for(REVIEWERS)
def preferences(request: HttpRequest) -> HttpResponse:
    form = PreferencesForm(request.POST or None, instance=caller(request))
    if form.is_valid():
        form.instance.save(update_fields=PREFERENCES)
        messages.success(request, "Saved.")
        return redirect("preferences")
    return render(request, "accounts/preferences.html", {"form": form})
