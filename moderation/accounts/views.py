"""Setting up, signing in, and one's own preferences."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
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
        return super().get_context_data(needs_setup=links.needs_setup(), **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        record(form.get_user(), Action.SIGNED_IN)
        return super().form_valid(form)


class Join(PasswordResetConfirmView):
    post_reset_login = True
    success_url = reverse_lazy("home")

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
