from typing import Any

from rest_framework import serializers

from moderation.accounts.models import User
from moderation.comments.models import Comment, Prediction, Source
from moderation.queue.models import State
from moderation.reviews.serializers import ReviewSerializer
from spans_model.spans import KINDS


class SourceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Source
        fields = ["id", "name"]


class SpanSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    kind = serializers.ChoiceField(KINDS, allow_null=True)
    score = serializers.FloatField(allow_null=True)


class PredictionSerializer(serializers.ModelSerializer):
    spans = SpanSerializer(many=True)
    suggestions = SpanSerializer(many=True)

    class Meta:
        model = Prediction
        fields = ["id", "model", "score", "spans", "suggestions", "kinds", "readable"]


class CommentSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(State.choices, source="entry.state")
    prediction = PredictionSerializer(source="entry.prediction", allow_null=True)
    review = ReviewSerializer(source="entry.review", allow_null=True)

    class Meta:
        model = Comment
        fields = [
            "id", "text", "upload", "line", "columns", "source", "outside_id", "author", "time",
            "thread", "parent", "edit_of", "received_at", "state", "prediction", "review",
        ]  # fmt: skip

    def to_representation(self, instance: Comment) -> dict[str, Any]:
        return comment_json(instance, self.context["request"].user)


_all_fields = super(CommentSerializer, CommentSerializer()).to_representation


def comment_json(comment: Comment, viewer: User) -> dict[str, Any]:
    hidden = {"review": None, "state": State.WAITING}
    return _all_fields(comment) | (hidden if comment.entry.is_blind_for(viewer.pk) else {})
