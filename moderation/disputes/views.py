from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation.accounts.access import caller, page_for
from moderation.accounts.models import LEADS
from moderation.disputes.finding import DISPUTED, oldest_disputes
from moderation.errors import refusal_as_message
from moderation.reviews.models import Review
from moderation.reviews.submitting import submit_review
from spans_model.spans import from_dicts


@page_for(LEADS)
def index(request: HttpRequest) -> HttpResponse:
    return render(
        request, "reviews/disputes.html", {"open": oldest_disputes(), "count": DISPUTED.count()}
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
