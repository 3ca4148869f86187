from typing import Any

from django.contrib.auth import login
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from moderation.accounts import links
from moderation.accounts.access import caller, page_for
from moderation.accounts.forms import FirstAdminForm, PersonForm
from moderation.accounts.models import ADMINS, REVIEWERS, Role, User


@page_for(REVIEWERS)
def home(request: HttpRequest) -> HttpResponse:
    return redirect("uploads" if caller(request).is_lead else "review")


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not links.is_open_setup_token(token):
        return render(request, "accounts/dead_link.html", status=404)
    form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN), label_suffix="")
    if form.is_valid():
        login(request, form.save())
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=links.needs_setup(), **kwargs)


class Join(PasswordResetConfirmView):
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_template_names(self) -> list[str]:
        return ["accounts/join.html" if self.validlink else "accounts/dead_link.html"]


@page_for(ADMINS)
def people(request: HttpRequest) -> HttpResponse:
    form = PersonForm(request.POST or None)
    if not form.is_valid():
        return _people_page(request, form)
    form.instance.set_unusable_password()
    return _people_page(request, PersonForm(), link_for=form.save())


@page_for(ADMINS)
@require_POST
def new_link(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk, role__in=REVIEWERS)
    return _people_page(request, PersonForm(), link_for=person)


@page_for(ADMINS)
@require_POST
def set_teaching(request: HttpRequest, pk: int) -> HttpResponse:
    User.objects.filter(pk=pk).update(teaches=request.POST.get("teaches") == "yes")
    return redirect("people")


def _people_page(
    request: HttpRequest, form: PersonForm, link_for: User | None = None
) -> HttpResponse:
    context = {
        "form": form,
        "people": User.objects.order_by("username"),
        "link_for": link_for,
        "link": link_for and request.build_absolute_uri(links.join_path(link_for)),
    }
    return render(request, "accounts/people.html", context)
