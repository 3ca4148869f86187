"""The pages on which admins manage people and tokens."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from moderation.accounts.access import caller, page_for
from moderation.accounts.api import TOKENS, PersonSerializer
from moderation.accounts.forms import PersonForm, TokenForm
from moderation.accounts.models import ADMINS, Role, User
from moderation.accounts.people import (
    add_person,
    change_person,
    make_token,
    password_link,
    reset_two_factor,
    revoke_token,
)
from moderation.errors import refusal_as_message


@page_for(ADMINS)
def people(request: HttpRequest) -> HttpResponse:
    form = PersonForm(request.POST or None)
    if not form.is_valid():
        return _people_page(request, form)
    person = add_person(caller(request), **form.cleaned_data)
    if person.role == Role.SERVICE:
        return redirect(reverse("tokens", query={"owner": person.pk}))
    return _people_page(request, PersonForm(), link_for=person)


@page_for(ADMINS)
@require_POST
def new_link(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        return _people_page(request, PersonForm(), link_for=get_object_or_404(User, pk=pk))
    return redirect("people")


@page_for(ADMINS)
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    if "reset_two_factor" in request.POST:
        reset_two_factor(caller(request), person)
    fields = PersonSerializer(person, data=request.POST.dict(), partial=True)
    if fields.is_valid():
        with refusal_as_message(request):
            change_person(caller(request), person, **fields.validated_data)
    return redirect("people")


@page_for(ADMINS)
def tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST or None, initial={"owner": request.GET.get("owner")})
    context: dict[str, Any] = {"default_limit": settings.CALLS_PER_MINUTE}
    if form.is_valid():
        _, context["secret"] = make_token(caller(request), **form.cleaned_data)
        form = TokenForm()
    context |= {"form": form, "tokens": TOKENS.order_by("-pk")}
    return render(request, "accounts/tokens.html", context)


@page_for(ADMINS)
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    revoke_token(caller(request), get_object_or_404(TOKENS, pk=pk))
    return redirect("tokens")


def _people_page(
    request: HttpRequest, form: PersonForm, link_for: User | None = None
) -> HttpResponse:
    context = {
        "form": form,
        "people": User.objects.prefetch_related("authenticator_set").order_by(
            "-is_active", "username"
        ),
        "roles": Role.choices,
        "link_for": link_for,
        "link": link_for and request.build_absolute_uri(password_link(caller(request), link_for)),
    }
    return render(request, "accounts/people.html", context)
