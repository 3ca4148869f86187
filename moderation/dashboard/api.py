from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for
from moderation.accounts.models import LEADS
from moderation.dashboard.statistics import statistics


class Statistics(APIView):
    """The dashboard's figures."""

    permission_classes = [api_for(LEADS)]

    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        return Response(statistics())
