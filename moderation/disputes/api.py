from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for
from moderation.accounts.models import LEADS
from moderation.disputes.finding import DISPUTED, oldest_disputes
from moderation.reviews.serializers import review_json


class Disputes(APIView):
    """The oldest comments on which two reviews disagree."""

    permission_classes = [api_for(LEADS)]

    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        results = [
            {
                "comment": entry.pk,
                "text": entry.comment.text,
                "reviews": [review_json(review) for review in reviews],
            }
            for entry, reviews in oldest_disputes()
        ]
        return Response({"count": DISPUTED.count(), "results": results})
