from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from moderation.accounts.access import caller, page_for
from moderation.accounts.models import LEADS, REVIEWERS, User
from moderation.api.paging import ROWS_ON_A_PAGE, newest_page, page_edge
from moderation.comments.api import BulkInput
from moderation.comments.bulk_actions import MOST_COMMENTS, act_in_bulk
from moderation.comments.context import with_context
from moderation.comments.filters import CommentFilter
from moderation.comments.listing import next_to
from moderation.comments.models import Comment, Source
from moderation.errors import refusal_as_message
from moderation.exports.formats import FORMATS
from moderation.queue.leasing import lease_one
from moderation.reviews.reopening import reopen, undo
from moderation.team.models import Team
from moderation.uploads.models import Upload

LISTED_CHOICES = 200
_DONE = {"keep": "Kept", "remove": "Removed", "reopen": "Reopened"}


@page_for(REVIEWERS)
def index(request: HttpRequest) -> HttpResponse:
    chosen, edge = CommentFilter(request.GET, Comment.objects), page_edge(request)
    _offer_choices(chosen.form)
    page = newest_page(request, next_to(_passing(chosen), edge, True, ROWS_ON_A_PAGE + 1))
    context = {
        **page,
        "form": chosen.form,
        "filtered": set(chosen.form.changed_data),
        # Counting more than a page takes longer than showing it, so the page asks afterwards.
        "count": None if edge or page["older"] else len(page["rows"]),
        "most": MOST_COMMENTS,
        "formats": FORMATS,
        "team": Team.current(),
    }
    context["has_more_filters"] = bool(context["filtered"] - {"q", "state", "kind"})
    return render(request, "comments/index.html", context)


@page_for(REVIEWERS)
def count(request: HttpRequest) -> HttpResponse:
    counted = _passing(CommentFilter(request.GET, Comment.objects))[: MOST_COMMENTS + 1].count()
    return render(request, "comments/_count.html", {"count": counted, "most": MOST_COMMENTS})


@page_for(LEADS)
@require_POST
def bulk(request: HttpRequest) -> HttpResponse:
    chosen, fields = CommentFilter(request.GET, Comment.objects), BulkInput(data=request.POST)
    if chosen.is_valid() and fields.is_valid():
        ids = fields.validated_data.pop("comments")
        comments = Comment.objects.filter(pk__in=ids)
        if "all" in request.POST:
            # Never a comment that arrived after the lead saw the list.
            comments = chosen.qs.filter(pk__lte=max(ids, default=0))
        with refusal_as_message(request):
            changed = act_in_bulk(caller(request), comments, **fields.validated_data)
            done = _DONE[fields.validated_data["action"]]
            messages.success(request, f"{done} {changed:,} comment{pluralize(changed)}.")
    else:
        messages.error(request, "Select some comments first.")
    return redirect(f"{reverse('comments')}?{request.GET.urlencode()}")


@page_for(REVIEWERS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    if not (found := with_context([pk])):
        raise Http404
    [card] = found
    is_blind = card.comment.entry.is_blind_for(caller(request).pk)
    context = {
        "card": card,
        "review": None if is_blind else card.comment.entry.review,
        "history": [] if is_blind else card.history(),
        "columns": list(card.comment.columns.items()),
        "later_version": card.comment.edits.values_list("pk", flat=True).first(),
    }
    return render(request, "comments/detail.html", context)


@page_for(REVIEWERS)
@require_POST
def take(request: HttpRequest, pk: int) -> HttpResponse:
    """Open a comment on the review page, first taking back its decision if asked to."""
    moderator = caller(request)
    with refusal_as_message(request):
        if "reopen" in request.POST and moderator.is_lead:
            reopen(moderator, [pk])
        elif "reopen" in request.POST:
            undo(moderator, pk)
        lease_one(moderator, pk)
        return redirect(f"{reverse('review')}#{pk}")
    return redirect("comment", pk)


def _passing(chosen: CommentFilter) -> QuerySet[Comment]:
    return chosen.qs if chosen.is_valid() else Comment.objects.none()


def _offer_choices(form: forms.Form) -> None:
    people = User.objects.filter(role__in=REVIEWERS).order_by("username")
    uploads = Upload.objects.order_by("-pk").values_list("pk", "name")
    choices = {
        "upload": [(pk, f"{name} ({pk})") for pk, name in uploads[:LISTED_CHOICES]],
        "source": Source.objects.order_by("name").values_list("pk", "name")[:LISTED_CHOICES],
        "moderator": people.values_list("username", "username"),
        "corrected": [("true", "Yes"), ("false", "No")],
        **{name: list(form.fields[name].widget.choices)[1:] for name in ("state", "kind")},
    }
    for name, options in choices.items():
        kind = forms.NullBooleanSelect if name == "corrected" else forms.Select
        widget = form.fields[name].widget = kind()
        widget.choices = [("", "Any"), *options]
