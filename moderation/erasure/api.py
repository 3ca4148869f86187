from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import ADMINS
from moderation.api.inputs import IdField, valid
from moderation.comments.models import Comment
from moderation.erasure.erasing import erase_author, erase_comment


class ErasureInput(serializers.Serializer):
    comment = IdField(default=None)
    author = serializers.CharField(default="")
    source = IdField(default=None)  # type: ignore[assignment]

    def validate(self, attrs: dict[str, object]) -> dict[str, object]:
        if bool(attrs["comment"]) == bool(attrs["author"]):
            raise serializers.ValidationError("Give either a comment or an author.")
        return attrs


class Erase(APIView):
    """Erase a comment, or all of an author's, for good."""

    permission_classes = [api_for(ADMINS)]

    @extend_schema(
        request=ErasureInput,
        responses=inline_serializer("Erasure", {"erased": serializers.IntegerField()}),
    )
    def post(self, request: Request) -> Response:
        fields, admin = valid(ErasureInput, request.data), caller(request)
        if fields["author"]:
            return Response({"erased": erase_author(admin, fields["author"], fields["source"])})
        comment = get_object_or_404(Comment, pk=fields["comment"])
        return Response({"erased": erase_comment(admin, comment)})
