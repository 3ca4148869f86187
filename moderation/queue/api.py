from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import LEADS, REVIEWERS
from moderation.api.inputs import IdField, valid
from moderation.comments.serializers import CommentSerializer, comment_json
from moderation.queue.alerts import urgent
from moderation.queue.choosing import Scope
from moderation.queue.deferring import escalate, skip
from moderation.queue.leasing import lease_next
from moderation.reviews.serializers import SpanList


class ScopeInput(serializers.Serializer):
    upload = IdField(allow_null=True, default=None)
    source = IdField(allow_null=True, default=None)  # type: ignore[assignment]


class NextOptions(ScopeInput):
    ahead = serializers.BooleanField(default=False)


class EscalationInput(serializers.Serializer):
    note = serializers.CharField(max_length=2_000, allow_blank=True, default="")
    spans = SpanList(default=list)


class Next(APIView):
    """The comment that you hold, or else the next one."""

    permission_classes = [api_for(REVIEWERS)]

    @extend_schema(
        parameters=[NextOptions], request=None, responses={200: CommentSerializer, 204: None}
    )
    def post(self, request: Request) -> Response:
        options = valid(NextOptions, request.query_params)
        comment = lease_next(caller(request), options.pop("ahead"), Scope(**options))
        if comment is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(comment_json(comment, caller(request)))


class SkipComment(APIView):
    """Give it back. Others can get it at once, and you later."""

    permission_classes = [api_for(REVIEWERS)]

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        skip(caller(request), pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Escalate(APIView):
    """Put it at the top of the leads' queue."""

    permission_classes = [api_for(REVIEWERS)]

    @extend_schema(request=EscalationInput, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        escalate(caller(request), pk, **valid(EscalationInput, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Alerts(APIView):
    """The escalations and likely threats that wait."""

    permission_classes = [api_for(LEADS)]

    @extend_schema(
        responses=inline_serializer(
            "Alerts",
            {
                "escalations": serializers.IntegerField(),
                "threats": serializers.IntegerField(),
                "longest_wait_minutes": serializers.IntegerField(),
                "overdue": serializers.BooleanField(),
            },
        )
    )
    def get(self, request: Request) -> Response:
        return Response(urgent())
