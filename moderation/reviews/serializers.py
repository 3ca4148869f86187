from typing import Any

from rest_framework import serializers

from moderation.api.inputs import IdField
from moderation.reviews.models import Decision, Review
from spans_model.spans import KINDS, Span

MOST_SPANS = 10_000


class ReviewSerializer(serializers.ModelSerializer):
    moderator = serializers.CharField(source="moderator.username")

    class Meta:
        model = Review
        fields = [
            "id", "comment", "moderator", "prediction", "spans", "decision", "reason", "seconds",
            "origin", "supersedes", "checks", "created_at",
        ]  # fmt: skip


# Building a serializer's fields takes longer than the rest of a review's reply.
review_json = ReviewSerializer().to_representation


class SpanInput(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    kind = serializers.ChoiceField(KINDS, allow_null=True, default=None)

    def validate(self, attrs: dict[str, Any]) -> Span:
        return Span(**attrs)


class SpanList(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(child=SpanInput(), max_length=MOST_SPANS, **options)


class ReviewInput(serializers.Serializer):
    """The arguments of `submit_review`."""

    comment = IdField(source="comment_id")
    spans = SpanList()
    decision = serializers.ChoiceField(Decision.choices)
    reason = serializers.CharField(max_length=200, allow_blank=True, default="")
    prediction = IdField(source="prediction_id", allow_null=True, default=None)
    supersedes = IdField(source="supersedes_id", allow_null=True, default=None)
    seconds = serializers.FloatField(min_value=0, max_value=10**9, allow_null=True, default=None)
    copies = serializers.BooleanField(default=False)
