"""The review page. Its script sends decisions through the API, and asks here for cards."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from moderation.accounts.access import caller, page_for
from moderation.accounts.models import REVIEWERS, User
from moderation.api.inputs import is_id
from moderation.comments.context import with_context
from moderation.comments.filters import KIND_CHOICES
from moderation.comments.models import Source
from moderation.queue.alerts import urgent
from moderation.queue.api import ScopeInput
from moderation.queue.choosing import Scope
from moderation.queue.deferring import bring_back_skipped
from moderation.queue.leasing import deal
from moderation.queue.models import UNSCORED, QueueEntry, Skip
from moderation.scoring.health import scoring_problem
from moderation.team.models import Team
from moderation.uploads.models import Upload

# The comment on screen, and the one after it.
HAND = 2
LISTED_SCOPES = 50


@page_for(REVIEWERS)
def workbench(request: HttpRequest) -> HttpResponse:
    if (scope := _scope(request)) is None:
        return redirect("review")
    uploads = Upload.objects.filter(rows__gt=0).only("name").order_by("-pk")
    context = {
        "team": Team.current(),
        "kinds": KIND_CHOICES,
        "scope": scope,
        "sources": Source.objects.only("name").order_by("name")[: 10 * LISTED_SCOPES],
        "uploads": dict.fromkeys([*uploads[:LISTED_SCOPES], *uploads.filter(pk=scope.upload or 0)]),
    }
    return render(request, "reviews/workbench.html", context)


@page_for(REVIEWERS)
@require_POST
def hand(request: HttpRequest) -> HttpResponse:
    """A card for each comment that the moderator holds, unless the page says that it has it."""
    if (scope := _scope(request)) is None:
        return HttpResponseBadRequest()
    moderator = caller(request)
    if "skipped" in request.POST:
        bring_back_skipped(moderator)
    have = [int(pk) for pk in request.POST.getlist("have") if is_id(pk)]
    held = deal(moderator, HAND, scope, have)
    context = {"held": held, "cards": with_context([pk for pk in held if pk not in have])}
    if not held:
        context |= _why_empty(moderator, scope)
    return render(request, "reviews/_hand.html", context)


def alerts(request: HttpRequest) -> HttpResponse:
    """Every page of a lead's asks for this, so an expired sign-in must not make one reload."""
    is_lead = request.user.is_authenticated and request.user.is_lead
    return render(request, "reviews/_alerts.html", urgent() if is_lead else {})


def _scope(request: HttpRequest) -> Scope | None:
    fields = ScopeInput(data=request.GET)
    return Scope(**fields.validated_data) if fields.is_valid() else None


def _why_empty(moderator: User, scope: Scope) -> dict[str, Any]:
    is_scoring = QueueEntry.objects.filter(UNSCORED).exists()
    is_reading = Upload.objects.filter(state__in=Upload.READING).exists()
    skipped = Skip.objects.filter(moderator=moderator, until__gt=timezone.now())
    if not moderator.is_lead:
        skipped = skipped.filter(comment__entry__escalated_at=None)
    return {
        "is_scoring": is_scoring or is_reading,
        "scoring_problem": scoring_problem(),
        "skipped": skipped.filter(comment__entry__review=None).values("comment").distinct().count(),
        "is_scoped": scope != Scope(),
    }
