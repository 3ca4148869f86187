from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.scoring.live import score_now
from moderation.uploads.limits import COMMENT_CHARACTERS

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


class Predict(APIView):
    def post(self, request: Request) -> Response:
        fields = PredictInput(data=request.data)
        fields.is_valid(raise_exception=True)
        return Response(score_now(fields.validated_data["texts"]))
