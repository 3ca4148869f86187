import json

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from moderation.accounts.access import caller, page_for
from moderation.accounts.models import LEADS, REVIEWERS
from moderation.errors import Conflict, Refusal
from moderation.queue.leasing import lease_next
from moderation.queue.models import UNSCORED, QueueEntry
from moderation.reviews.export import semeval_response
from moderation.reviews.serializers import ReviewInput
from moderation.reviews.submitting import submit_review
from moderation.scoring.health import scoring_problem


@page_for(REVIEWERS)
def workbench(request: HttpRequest) -> HttpResponse:
    return render(request, "reviews/workbench.html")


@page_for(REVIEWERS)
@require_POST
def next_card(request: HttpRequest) -> HttpResponse:
    return _card(request)


@page_for(REVIEWERS)
@require_POST
def submit(request: HttpRequest) -> HttpResponse:
    try:
        spans = json.loads(request.POST.get("spans", ""))
        fields = ReviewInput(data={**request.POST.dict(), "spans": spans})
        fields.is_valid(raise_exception=True)
        submit_review(caller(request), **fields.validated_data)
    except Conflict as conflict:
        return _card(request, notice=f"Your last review was not saved. {conflict}")
    except (Refusal, ValidationError, json.JSONDecodeError) as error:
        # htmx swaps nothing on a 400, so the edit stays on screen under the message.
        return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=400)
    return _card(request)


@page_for(LEADS)
def export(request: HttpRequest) -> StreamingHttpResponse:
    return semeval_response()


def _card(request: HttpRequest, notice: str = "") -> HttpResponse:
    if comment := lease_next(caller(request), can_hide=True):
        return render(request, "reviews/_card.html", {"comment": comment, "notice": notice})
    is_scoring = QueueEntry.objects.filter(UNSCORED).exists()
    context = {
        "notice": notice,
        "is_scoring": is_scoring,
        "scoring_problem": is_scoring and scoring_problem(),
    }
    return render(request, "reviews/_empty.html", context)
