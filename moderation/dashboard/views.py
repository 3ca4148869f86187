from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from moderation.accounts.access import page_for
from moderation.accounts.models import LEADS
from moderation.dashboard.statistics import DAYS, VERSIONS, Figures, statistics
from moderation.learning.models import Run

Points = list[tuple[str, float | None]]
CHARTS = (
    ("unchanged", "Accepted unchanged", ".0%"),
    ("f1", "F1 against reviews", ".0%"),
    ("backlog", "Backlog", ",.0f"),
    ("review_seconds", "Seconds a review", ".1f"),
    ("agreement", "Second reviews that agree", ".0%"),
)


@page_for(LEADS)
def dashboard(request: HttpRequest) -> HttpResponse:
    runs = Run.objects.filter(state=Run.State.PROMOTED).order_by("-pk")[:VERSIONS]
    sizes = runs.values_list("result__trained_on", "result__candidate__f1")
    figures = statistics()
    days, versions = figures["by_day"], figures["by_version"]
    curve = [(f"{size:,} reviews", f1) for size, f1 in list(sizes)[::-1]]
    context = {
        "sections": {
            f"The last {DAYS} days": [
                *_charts(days),
                ("Reviews", _points(days, "reviews"), ",.0f"),
            ],
            "By model version": [
                *_charts(versions),
                ("Held-out F1 by training size", curve, ".0%"),
            ],
        },
        "sample": figures["random_sample"],
        "sway": figures["sway"],
    }
    return render(request, "dashboard/index.html", context)


def _charts(rows: list[Figures]) -> list[tuple[str, Points, str]]:
    return [(title, _points(rows, name), style) for name, title, style in CHARTS]


def _points(rows: list[Figures], name: str) -> Points:
    return [(row["label"], row.get(name)) for row in rows]
