from typing import Any

from rest_framework import serializers

from moderation.comments.models import Comment, Prediction
from moderation.reviews.serializers import ReviewSerializer


class PredictionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Prediction
        fields = ["id", "model", "score", "spans", "readable"]


class CommentSerializer(serializers.ModelSerializer):
    prediction = PredictionSerializer(source="entry.prediction")
    review = ReviewSerializer(source="entry.review")

    class Meta:
        model = Comment
        fields = ["id", "text", "upload", "line", "columns", "prediction", "review"]

    def to_representation(self, instance: Comment) -> dict[str, Any]:
        fields = super().to_representation(instance)
        # Whoever holds a decided comment is reviewing it a second time, blind.
        if instance.entry.holder_id == self.context["request"].user.pk:
            fields["review"] = None
        return fields
