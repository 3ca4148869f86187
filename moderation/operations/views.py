from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from rest_framework.request import Request

from moderation.accounts.access import api_for, page_for
from moderation.accounts.models import ADMINS, UPLOADERS
from moderation.api.downloads import Download
from moderation.learning.registry import live_version_id
from moderation.operations import status
from moderation.queue.alerts import urgent
from moderation.reviews.gold import last_review_id


@page_for(ADMINS)
def index(request: HttpRequest) -> HttpResponse:
    backlog = {name.replace("_", " "): count for name, count in status.backlog().items()}
    return render(request, "status.html", {"workers": status.workers(), "backlog": backlog})


class Metrics(Download):
    """Read from the database, so that any web process gives the whole site's."""

    permission_classes = [api_for(UPLOADERS)]
    schema = None

    def get(self, request: Request) -> HttpResponse:
        registry = CollectorRegistry()

        def gauge(name: str, about: str, *labels: str) -> Gauge:
            return Gauge(f"toxmark_{name}", about, labels, registry=registry)

        backlog, workers = (
            gauge("backlog", "Work that waits.", "of"),
            gauge("workers", "Ready.", "queue"),
        )
        for name, count in status.backlog().items():
            backlog.labels(name).set(count)
        for queue, heard in status.workers().items():
            workers.labels(queue).set(sum(not worker.problem for worker in heard))
        wait = gauge("urgent_wait_seconds", "Of the oldest escalation or likely threat.")
        wait.set(60 * urgent()["longest_wait_minutes"])
        gauge("live_model", "Its version.").set(live_version_id() or 0)
        gauge("last_review", "Its id, which rises by one with each review.").set(last_review_id())
        return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
