from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from moderation.accounts.access import caller, is_htmx, page_for
from moderation.accounts.models import ADMINS
from moderation.audit.settings_page import settings_page
from moderation.comments.models import Comment
from moderation.errors import refusal_as_message
from moderation.learning.forms import PolicyForm, RunForm
from moderation.learning.gate import FEWEST_TEXTS
from moderation.learning.models import UNFINISHED, ModelVersion, Run
from moderation.learning.policy import Policy
from moderation.learning.registry import make_live, roll_back
from moderation.learning.runs import cancel_run, start_run
from moderation.reviews.gold import count_gold_texts
from moderation.scoring.health import scoring_problem

LISTED = 20
MOST_COUNTED = 10_000


@page_for(ADMINS)
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "active": Run.objects.filter(UNFINISHED).first(),
        "runs": Run.objects.exclude(UNFINISHED).order_by("-pk")[:LISTED],
        "versions": ModelVersion.objects.filter(pruned=False).order_by("-live", "-pk"),
        "needs_approval": Policy.current().needs_approval,
        "gold_texts": count_gold_texts(MOST_COUNTED),
        "most_counted": MOST_COUNTED,
        "fewest_texts": FEWEST_TEXTS,
        "scoring_problem": scoring_problem(),
    }
    return render(request, "learning/index.html", context)


@page_for(ADMINS)
def run_detail(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if is_htmx(request):
        if run.finished_at:  # It has just ended, and all of the page has changed with it.
            return HttpResponseClientRefresh()
        return render(request, "learning/_active_run.html", {"run": run})
    differences = (run.result or {}).get("differences", [])
    comments = Comment.objects.in_bulk([each["comment"] for each in differences])
    pairs = [(comments[d["comment"]].text, d) for d in differences if d["comment"] in comments]
    return render(request, "learning/run.html", {"run": run, "differences": pairs})


@page_for(ADMINS)
@require_POST
def retrain(request: HttpRequest) -> HttpResponse:
    form = RunForm(request.POST)
    for errors in form.errors.values():
        messages.error(request, errors.as_text().removeprefix("* "))
    if form.is_valid():
        with refusal_as_message(request):
            start_run(started_by=caller(request), **form.cleaned_data)
    return redirect("models")


@page_for(ADMINS)
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        cancel_run(get_object_or_404(Run, pk=pk).pk, caller(request))
    return redirect("models")


@page_for(ADMINS)
@require_POST
def go_live(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        make_live(get_object_or_404(ModelVersion, pk=pk), by=caller(request))
        messages.success(request, f"Version {pk} is live. Waiting comments are being scored again.")
    return redirect("models")


@page_for(ADMINS)
@require_POST
def rollback(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        messages.success(request, f"Version {roll_back(pk, caller(request)).pk} is live again.")
    return redirect("models")


@page_for(ADMINS)
def policy(request: HttpRequest) -> HttpResponse:
    form = PolicyForm(request.POST or None, instance=Policy.current())
    return settings_page(request, form, "learning/policy.html")
