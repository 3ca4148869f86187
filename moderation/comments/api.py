from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import LEADS, REVIEWERS, UPLOADERS
from moderation.api.inputs import IdField, valid
from moderation.audit.api import EventSerializer
from moderation.comments.bulk_actions import ACTIONS, MOST_COMMENTS, act_in_bulk
from moderation.comments.context import COMMENTS, InContext
from moderation.comments.filters import CommentFilter
from moderation.comments.intake import Incoming, post_comments, source_named
from moderation.comments.listing import InFileOrder
from moderation.comments.models import Comment, Source
from moderation.comments.serializers import CommentSerializer, SourceSerializer, comment_json
from moderation.errors import Conflict
from moderation.files import limits
from moderation.reviews.models import Review
from moderation.reviews.serializers import review_json

MOST_POSTED = 1_000


def _optional(max_length: int, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=max_length, allow_blank=True, default="", **options)


class CommentInput(serializers.Serializer):
    text = serializers.CharField(trim_whitespace=False, max_length=limits.COMMENT_CHARACTERS)
    id = _optional(limits.NAME_CHARACTERS, source="outside_id")
    author = _optional(limits.NAME_CHARACTERS)
    time = serializers.DateTimeField(allow_null=True, default=None)
    thread = _optional(2_000)
    parent = _optional(limits.NAME_CHARACTERS)  # type: ignore[assignment]
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False), default=dict
    )

    def validate_text(self, text: str) -> str:
        if not text.strip():
            raise serializers.ValidationError("The text is empty.")
        return text

    def validate_columns(self, columns: dict[str, str]) -> dict[str, str]:
        for name in columns:
            serializers.CharField(max_length=limits.NAME_CHARACTERS).run_validation(name)
        return columns


class OneComment(CommentInput):
    source = _optional(200)  # type: ignore[assignment]


class Batch(serializers.Serializer):
    source = _optional(200)  # type: ignore[assignment]
    comments = serializers.ListField(child=CommentInput(), min_length=1, max_length=MOST_POSTED)


class BulkInput(serializers.Serializer):
    comments = serializers.ListField(child=IdField(), max_length=MOST_COMMENTS)
    action = serializers.ChoiceField(ACTIONS)
    reason = _optional(200)


class Comments(generics.ListAPIView):
    serializer_class = CommentSerializer
    queryset = COMMENTS
    filterset_class = CommentFilter
    pagination_class = InFileOrder

    def get_permissions(self) -> list[Any]:
        return [api_for(UPLOADERS)() if self.request.method == "POST" else IsAuthenticated()]

    @extend_schema(request=OneComment, responses=dict.fromkeys((200, 201), CommentSerializer))
    def post(self, request: Request) -> Response:
        """Add a comment. One with the same source, id and text is returned instead, with 200."""
        fields = valid(OneComment, request.data)
        [taken] = post_comments(_source(request, fields.pop("source")), [Incoming(**fields)])
        if not taken.id:
            raise Conflict("This comment was erased.")
        comment = comment_json(COMMENTS.get(pk=taken.id), caller(request))
        return Response(comment, status.HTTP_201_CREATED if taken.is_new else status.HTTP_200_OK)


class CommentBatch(APIView):
    """Add many comments: all of them, or if one is malformed, none."""

    permission_classes = [api_for(UPLOADERS)]

    @extend_schema(request=Batch, responses={201: dict})
    def post(self, request: Request) -> Response:
        fields = valid(Batch, request.data)
        comments = [Incoming(**comment) for comment in fields["comments"]]
        results = [
            {"id": t.id or None, "outcome": t.outcome}
            for t in post_comments(_source(request, fields["source"]), comments)
        ]
        return Response({"results": results}, status.HTTP_201_CREATED)


class CommentDetail(generics.RetrieveAPIView):
    serializer_class = CommentSerializer
    queryset = COMMENTS


class History(APIView):
    """Every review of a comment and all else that was done to it, oldest first."""

    permission_classes = [api_for(REVIEWERS)]

    @extend_schema(responses=dict)
    def get(self, request: Request, pk: int) -> Response:
        comment = get_object_or_404(COMMENTS, pk=pk)
        is_blind = comment.entry.is_blind_for(caller(request).pk)
        results = [
            {"review": review_json(step)}
            if isinstance(step, Review)
            else {"event": EventSerializer(step).data}
            for _, step in ([] if is_blind else InContext(comment).history())
        ]
        return Response({"results": results})


class Bulk(APIView):
    """Keep or remove undecided comments, or reopen decided ones."""

    permission_classes = [api_for(LEADS)]

    @extend_schema(
        request=BulkInput,
        responses=inline_serializer("BulkResult", {"changed": serializers.IntegerField()}),
    )
    def post(self, request: Request) -> Response:
        fields = valid(BulkInput, request.data)
        comments = Comment.objects.filter(pk__in=fields.pop("comments"))
        return Response({"changed": act_in_bulk(caller(request), comments, **fields)})


class Sources(generics.ListAPIView):
    serializer_class = SourceSerializer
    queryset = Source.objects.all()


def _source(request: Request, name: str) -> Source:
    return source_named(name or caller(request).username)
