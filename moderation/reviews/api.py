from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import LEADS, REVIEWERS
from moderation.api.inputs import valid
from moderation.queue.models import QueueEntry
from moderation.reviews.reopening import reopen, undo
from moderation.reviews.serializers import ReviewInput, ReviewSerializer, review_json
from moderation.reviews.submitting import submit_review


class Reviews(APIView):
    """Keep or remove a comment, and confirm its spans."""

    permission_classes = [api_for(REVIEWERS)]

    @extend_schema(request=ReviewInput, responses={201: ReviewSerializer})
    def post(self, request: Request) -> Response:
        review = submit_review(caller(request), **valid(ReviewInput, request.data))
        return Response(review_json(review), status.HTTP_201_CREATED)


class Undo(APIView):
    """Take back your own review, escalation or skip, and hold the comment again."""

    permission_classes = [api_for(REVIEWERS)]

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        undo(caller(request), pk)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Reopen(APIView):
    """Put a decided comment back in the queue."""

    permission_classes = [api_for(LEADS)]

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        reopen(caller(request), [get_object_or_404(QueueEntry, pk=pk).pk])
        return Response(status=status.HTTP_204_NO_CONTENT)
