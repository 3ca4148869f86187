from pathlib import Path

from django import forms
from django.contrib import messages
from django.core.files.base import ContentFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation.accounts.access import caller, is_htmx, page_for
from moderation.accounts.models import LEADS
from moderation.errors import Refusal
from moderation.reviews.gold import gold_reviews
from moderation.scoring.health import scoring_problem
from moderation.uploads.limits import FILE_BYTES
from moderation.uploads.models import Upload
from moderation.uploads.receiving import choose_text_column, receive_upload

SAMPLE = Path(__file__).with_name("sample.csv")
UPLOADS_PER_PAGE = 25


class UploadForm(forms.Form):
    file = forms.FileField(max_length=255)


class TextColumnForm(forms.Form):
    text_column = forms.CharField()


@page_for(LEADS)
def index(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            return redirect("upload", receive_upload(form.cleaned_data["file"], caller(request)).pk)
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    uploads = Upload.objects.select_related("uploaded_by").defer("problems").order_by("-pk")
    context = {
        "form": form,
        "uploads": Paginator(uploads, UPLOADS_PER_PAGE).get_page(request.GET.get("page")),
        "offer_sample": not Upload.objects.filter(rows__gt=0).exists(),
        "has_reviews": gold_reviews().exists(),
        "limit": FILE_BYTES,
    }
    return render(request, "uploads/index.html", context)


@page_for(LEADS)
@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    file = ContentFile(SAMPLE.read_bytes(), name=SAMPLE.name)
    return redirect("upload", receive_upload(file, caller(request)).pk)


@page_for(LEADS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    form = TextColumnForm(request.POST or None)
    if form.is_valid():
        try:
            choose_text_column(upload, **form.cleaned_data)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("upload", pk)
    context = {"upload": upload, "scoring_problem": upload.in_progress and scoring_problem()}
    template = "uploads/_status.html" if is_htmx(request) else "uploads/detail.html"
    return render(request, template, context)
