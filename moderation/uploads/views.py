from pathlib import Path

from django.contrib import messages
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from moderation.accounts.access import caller, is_htmx, page_for
from moderation.accounts.models import LEADS
from moderation.api.paging import newest_page
from moderation.comments.models import Source
from moderation.errors import refusal_as_message
from moderation.files.limits import FILE_BYTES
from moderation.files.mapping import FIELDS
from moderation.reviews.models import Review
from moderation.scoring.health import scoring_problem
from moderation.uploads.api import ColumnsInput, UploadInput
from moderation.uploads.models import Upload
from moderation.uploads.receiving import (
    cancel_upload,
    choose_columns,
    delete_upload,
    receive_upload,
)

SAMPLE = Path(__file__).with_name("sample.csv")
PREVIEWED_COLUMNS = 12


@page_for(LEADS)
def index(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        fields = UploadInput(data={**request.POST.dict(), **request.FILES.dict()})
        if fields.is_valid():
            with refusal_as_message(request):
                upload = receive_upload(uploaded_by=caller(request), **fields.validated_data)
                return redirect("upload", upload.pk)
        for errors in fields.errors.values():
            messages.error(request, " ".join(errors))
    uploads = Upload.objects.select_related("uploaded_by", "source").defer("problems", "preview")
    context = {
        **newest_page(request, uploads),
        "sources": Source.objects.order_by("name").values_list("name", flat=True),
        "offer_sample": not Upload.objects.filter(rows__gt=0).exists(),
        "has_reviews": Review.objects.exists(),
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
    if is_htmx(request) and not Upload.objects.filter(pk=pk).exists():  # Its deletion has ended.
        return HttpResponseClientRedirect(redirect("uploads").url)
    upload = get_object_or_404(Upload, pk=pk)
    if request.method == "POST":
        with refusal_as_message(request):
            if "cancel" in request.POST:
                cancel_upload(upload, caller(request))
            elif (fields := ColumnsInput(data=request.POST.dict())).is_valid():
                choose_columns(upload, **fields.validated_data)
        return redirect("upload", pk)
    roles = {column: field for field, column in upload.mapping.items()}
    shown = list(dict.fromkeys([*roles, *upload.columns]))[:PREVIEWED_COLUMNS]
    context = {
        "upload": upload,
        "scoring_problem": upload.in_progress and scoring_problem(),
        "fields": [(field, upload.mapping.get(field)) for field in FIELDS],
        "columns": [(column, roles.get(column)) for column in shown],
        "preview": [[cells.get(column, "") for column in shown] for cells in upload.preview],
    }
    template = "uploads/_status.html" if is_htmx(request) else "uploads/detail.html"
    return render(request, template, context)


@page_for(LEADS)
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=pk)
    if request.method == "POST":
        delete_upload(upload, caller(request))
        messages.success(request, f"{upload.name} is being deleted.")
        return redirect("uploads")
    reviewed = upload.comments.filter(entry__review__isnull=False).count()
    return render(request, "uploads/delete.html", {"upload": upload, "reviewed": reviewed})
