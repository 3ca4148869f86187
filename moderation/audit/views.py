from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from moderation.accounts.access import page_for
from moderation.accounts.models import ADMINS
from moderation.api.paging import newest_page
from moderation.audit.api import EVENTS, EventFilter


@page_for(ADMINS)
def index(request: HttpRequest) -> HttpResponse:
    chosen = EventFilter(request.GET, EVENTS)
    context = {"form": chosen.form, **newest_page(request, chosen.qs)}
    return render(request, "audit/index.html", context)
