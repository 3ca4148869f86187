from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.api.inputs import valid
from moderation.comments.serializers import SpanSerializer
from moderation.files.limits import COMMENT_CHARACTERS
from moderation.scoring.live import score_now

MOST_TEXTS = 100
MOST_CHARACTERS = 500_000


class PredictInput(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(
            allow_blank=True, trim_whitespace=False, max_length=COMMENT_CHARACTERS
        ),
        max_length=MOST_TEXTS,
    )

    def validate_texts(self, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MOST_CHARACTERS:
            raise serializers.ValidationError(
                f"One call takes {MOST_CHARACTERS:,} characters in all. Split it, or upload a file."
            )
        return texts


class Result(serializers.Serializer):
    score = serializers.FloatField()
    spans = SpanSerializer(many=True)
    suggestions = SpanSerializer(many=True)
    kinds = serializers.DictField(child=serializers.FloatField())
    readable = serializers.BooleanField()


class PredictOutput(serializers.Serializer):
    model = serializers.IntegerField()
    results = Result(many=True)


class Predict(APIView):
    """Score texts now. Nothing is stored."""

    @extend_schema(request=PredictInput, responses=PredictOutput)
    def post(self, request: Request) -> Response:
        return Response(score_now(valid(PredictInput, request.data)["texts"]))
