from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import REVIEWERS
from moderation.comments.serializers import CommentSerializer
from moderation.queue.leasing import lease_next


class NextOptions(serializers.Serializer):
    ahead = serializers.BooleanField(default=False)


class Next(APIView):
    permission_classes = [api_for(REVIEWERS)]

    def post(self, request: Request) -> Response:
        options = NextOptions(data=request.query_params)
        options.is_valid(raise_exception=True)
        comment = lease_next(caller(request), **options.validated_data)
        if comment is None:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return Response(CommentSerializer(comment, context={"request": request}).data)
