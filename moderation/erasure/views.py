from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from moderation.accounts.access import caller, page_for
from moderation.accounts.models import ADMINS
from moderation.comments.models import Comment
from moderation.erasure.erasing import erase_author, erase_comment
from moderation.errors import refusal_as_message


@page_for(ADMINS)
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    comment, admin = get_object_or_404(Comment, pk=pk), caller(request)
    if request.method == "POST":
        with refusal_as_message(request):
            if "author" in request.POST:
                count = erase_author(admin, comment.author, comment.source_id)
            else:
                count = erase_comment(admin, comment)
            messages.success(request, f"Erased {count:,} comment{pluralize(count)}.")
            return redirect("comments")
    return render(request, "comments/erase.html", {"comment": comment})
