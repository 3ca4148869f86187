from typing import Any

from django.http import FileResponse, Http404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import UPLOADERS
from moderation.api.downloads import Download
from moderation.api.inputs import valid
from moderation.api.paging import NewestFirst
from moderation.files.mapping import FIELDS
from moderation.scoring.health import LOADING, scoring_problem
from moderation.uploads.models import Upload
from moderation.uploads.receiving import (
    cancel_upload,
    choose_columns,
    delete_upload,
    receive_upload,
)


class ColumnsInput(serializers.Serializer):
    """`text_column`, `id_column` and so on. Left out, it is guessed; empty, there is none."""

    def get_fields(self) -> dict[str, serializers.Field]:
        columns = {
            f"{field}_column": serializers.CharField(allow_blank=True, required=False)
            for field in FIELDS
        }
        return super().get_fields() | columns

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        wanted = {f: attrs.pop(f"{f}_column") for f in FIELDS if f"{f}_column" in attrs}
        return attrs | {"wanted": wanted}


class UploadInput(ColumnsInput):
    file = serializers.FileField(max_length=255)
    source = serializers.CharField(max_length=200, allow_blank=True, default="")  # type: ignore[assignment]
    gold = serializers.BooleanField(default=False)
    preview = serializers.BooleanField(default=False)


class UploadSerializer(serializers.ModelSerializer):
    problems = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = [
            "id", "name", "source", "gold", "state", "rows", "imported", "scored", "matched",
            "edited", "erased", "reviews", "skipped", "problems", "columns", "text_column",
            "mapping", "preview", "created_at",
        ]  # fmt: skip

    def get_problems(self, upload: Upload) -> list[dict[str, Any]]:
        if upload.in_progress and (problem := scoring_problem()) not in ("", LOADING):
            return [{"line": None, "message": problem}, *upload.problems]
        return upload.problems


class _UploadView(generics.GenericAPIView):
    permission_classes = [api_for(UPLOADERS)]
    serializer_class = UploadSerializer
    queryset = Upload.objects.all()


class Uploads(_UploadView, generics.ListAPIView):
    parser_classes = [MultiPartParser]
    pagination_class = NewestFirst

    @extend_schema(request=UploadInput, responses={201: UploadSerializer})
    def post(self, request: Request) -> Response:
        upload = receive_upload(uploaded_by=caller(request), **valid(UploadInput, request.data))
        return Response(UploadSerializer(upload).data, status.HTTP_201_CREATED)


class UploadDetail(_UploadView, generics.RetrieveAPIView):
    @extend_schema(request=ColumnsInput)
    def patch(self, request: Request, pk: int) -> Response:
        """Name or confirm the columns of an upload that needs input."""
        choose_columns(upload := self.get_object(), **valid(ColumnsInput, request.data))
        return Response(UploadSerializer(upload).data)

    @extend_schema(responses={202: UploadSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete the file, its comments and their reviews."""
        delete_upload(upload := self.get_object(), caller(request))
        return Response(UploadSerializer(upload).data, status.HTTP_202_ACCEPTED)


class CancelUpload(_UploadView):
    """Stop it, and take out its comments that nobody has reviewed."""

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        cancel_upload(upload := self.get_object(), caller(request))
        return Response(UploadSerializer(upload).data)


class Report(Download, _UploadView):
    """The line and cause of every row that was left out, as CSV."""

    def get(self, request: Request, pk: int) -> FileResponse:
        if not (report := self.get_object().report):
            raise Http404("No row of this upload was left out.")
        return FileResponse(
            report.open("rb"), as_attachment=True, filename=f"upload-{pk}-problems.csv"
        )
