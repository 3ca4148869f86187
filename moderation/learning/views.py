from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from moderation.accounts.access import caller, is_htmx, page_for
from moderation.accounts.models import ADMINS
from moderation.errors import Conflict
from moderation.learning.gate import FEWEST_TEXTS
from moderation.learning.models import ModelVersion, Run
from moderation.learning.registry import make_live
from moderation.learning.runs import start_run
from moderation.reviews.gold import count_gold_texts
from moderation.scoring.health import scoring_problem

LISTED = 20


@page_for(ADMINS)
def index(request: HttpRequest) -> HttpResponse:
    runs = list(Run.objects.select_related("started_by").order_by("-pk")[:LISTED])
    active = next((run for run in runs if run.finished_at is None), None)
    if is_htmx(request):
        if not active:  # The run has just ended, and all of the page has changed with it.
            return HttpResponseClientRefresh()
        return render(request, "learning/_active_run.html", {"active": active})
    context = {
        "active": active,
        "runs": [run for run in runs if run.finished_at],
        "versions": ModelVersion.objects.order_by("-live", "-pk")[:LISTED],
        "gold_texts": count_gold_texts(),
        "fewest_texts": FEWEST_TEXTS,
        "scoring_problem": scoring_problem(),
    }
    return render(request, "learning/index.html", context)


@page_for(ADMINS)
@require_POST
def retrain(request: HttpRequest) -> HttpResponse:
    try:
        field = Run._meta.get_field("encoder")
        encoder = field.clean(request.POST.get("encoder", "").strip(), None)
        start_run(Run.Kind.RETRAIN, caller(request), encoder)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    except Conflict as conflict:
        messages.error(request, str(conflict))
    return redirect("models")


@page_for(ADMINS)
@require_POST
def go_live(request: HttpRequest, pk: int) -> HttpResponse:
    make_live(get_object_or_404(ModelVersion, pk=pk))
    messages.success(request, f"Version {pk} is live. Waiting comments are being scored again.")
    return redirect("models")
