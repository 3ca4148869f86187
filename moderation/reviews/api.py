from typing import Any

from django.http import StreamingHttpResponse
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import LEADS, REVIEWERS
from moderation.reviews.export import semeval_response
from moderation.reviews.serializers import ReviewInput, ReviewSerializer
from moderation.reviews.submitting import submit_review


class Reviews(APIView):
    permission_classes = [api_for(REVIEWERS)]

    def post(self, request: Request) -> Response:
        fields = ReviewInput(data=request.data)
        fields.is_valid(raise_exception=True)
        review = submit_review(caller(request), **fields.validated_data)
        return Response(ReviewSerializer(review).data, status.HTTP_201_CREATED)


class SemEvalExport(APIView):
    permission_classes = [api_for(LEADS)]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # `Accept: text/csv` is right for this call, though only its errors use a renderer.
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request) -> StreamingHttpResponse:
        return semeval_response()
