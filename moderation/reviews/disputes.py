"""Where leads settle the comments on which two reviews disagree."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller, page_for
from moderation.accounts.models import LEADS
from moderation.errors import refusal_as_message
from moderation.queue.models import QueueEntry
from moderation.reviews.models import Review
from moderation.reviews.second_opinions import disputes, second_review_of
from moderation.reviews.serializers import review_json
from moderation.reviews.submitting import submit_review
from spans_model.spans import from_dicts

LISTED = 20


@page_for(LEADS)
def index(request: HttpRequest) -> HttpResponse:
    return render(
        request, "reviews/disputes.html", {"open": _oldest(), "count": disputes().count()}
    )


@page_for(LEADS)
@require_POST
def settle(request: HttpRequest, current: int, chosen: int) -> HttpResponse:
    """`current` is the review that the lead saw standing, so that a stale page changes nothing."""
    review = get_object_or_404(Review, pk=chosen)
    spans = from_dicts(review.spans)
    with refusal_as_message(request):
        submit_review(
            caller(request), review.comment_id, spans, review.decision, review.reason, None, current
        )
        messages.success(request, f"Settled as {review.moderator.username} saw it.")
    return redirect("disputes")


class Disputes(APIView):
    """The oldest comments on which two reviews disagree."""

    permission_classes = [api_for(LEADS)]

    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        results = [
            {
                "comment": entry.pk,
                "text": entry.comment.text,
                "reviews": [review_json(review) for review in reviews if review],
            }
            for entry, reviews in _oldest()
        ]
        return Response({"count": disputes().count(), "results": results})


def _oldest() -> list[tuple[QueueEntry, list[Review | None]]]:
    return [(entry, [entry.review, second_review_of(entry.pk)]) for entry in disputes()[:LISTED]]
