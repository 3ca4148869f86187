from typing import Any

from rest_framework import generics, serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import UPLOADERS
from moderation.scoring.health import LOADING, scoring_problem
from moderation.uploads.models import Upload
from moderation.uploads.receiving import choose_text_column, receive_upload


class UploadInput(serializers.Serializer):
    file = serializers.FileField(max_length=255)
    text_column = serializers.CharField(allow_blank=True, default="")


class TextColumnInput(serializers.Serializer):
    text_column = serializers.CharField()


class UploadSerializer(serializers.ModelSerializer):
    problems = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = [
            "id", "name", "state", "rows", "scored", "skipped", "problems", "columns",
            "text_column", "created_at",
        ]  # fmt: skip

    def get_problems(self, upload: Upload) -> list[dict[str, Any]]:
        if upload.in_progress and (problem := scoring_problem()) not in ("", LOADING):
            return [{"line": None, "message": problem}, *upload.problems]
        return upload.problems


class Uploads(APIView):
    permission_classes = [api_for(UPLOADERS)]
    parser_classes = [MultiPartParser]

    def post(self, request: Request) -> Response:
        fields = UploadInput(data=request.data)
        fields.is_valid(raise_exception=True)
        upload = receive_upload(uploaded_by=caller(request), **fields.validated_data)
        return Response(UploadSerializer(upload).data, status.HTTP_201_CREATED)


class UploadDetail(generics.RetrieveAPIView):
    permission_classes = [api_for(UPLOADERS)]
    serializer_class = UploadSerializer
    queryset = Upload.objects.all()

    def patch(self, request: Request, pk: int) -> Response:
        fields = TextColumnInput(data=request.data)
        fields.is_valid(raise_exception=True)
        choose_text_column(upload := self.get_object(), **fields.validated_data)
        return Response(UploadSerializer(upload).data)
