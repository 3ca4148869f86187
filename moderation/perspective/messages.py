"""The requests that Perspective's clients send. Unknown fields are ignored."""

import re
from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from moderation.perspective.errors import Invalid

COMMENT_BYTES = 20_480
_SNAKE = re.compile(r"_([a-z])")


class _Message(serializers.Serializer):
    def to_internal_value(self, data: Any) -> Any:
        # Google's JSON takes snake_case as well as camelCase, and null for a field left out.
        if isinstance(data, Mapping):
            data = {
                _SNAKE.sub(lambda found: found[1].upper(), name): value
                for name, value in data.items()
                if value is not None
            }
        return super().to_internal_value(data)


class TextEntry(_Message):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False, default="")
    type = serializers.CharField(default="PLAIN_TEXT")


class Parameters(_Message):
    scoreType = serializers.CharField(default="PROBABILITY")
    scoreThreshold = serializers.FloatField(default=0)


class Score(_Message):
    value = serializers.FloatField(min_value=0, max_value=1, default=0)


class AttributeScores(_Message):
    summaryScore = Score(required=False)


class _AboutAComment(_Message):
    comment = TextEntry(default={"text": "", "type": "PLAIN_TEXT"})
    languages = serializers.ListField(child=serializers.CharField(), default=list, max_length=20)
    clientToken = serializers.CharField(allow_blank=True, trim_whitespace=False, default="")
    communityId = serializers.CharField(allow_blank=True, default="")

    def validate_comment(self, comment: dict[str, str]) -> str:
        text = comment["text"]
        if comment["type"] not in ("PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
            raise Invalid("Currently, only 'PLAIN_TEXT' comments are supported")
        if not text.strip():
            raise Invalid("Comment must be non-empty.", "COMMENT_EMPTY")
        if len(text.encode()) > COMMENT_BYTES:
            raise Invalid(f"Comment text too long: over {COMMENT_BYTES} bytes.", "COMMENT_TOO_LONG")
        return text


class AnalyzeRequest(_AboutAComment):
    requestedAttributes = serializers.DictField(child=Parameters(allow_null=True), default=dict)
    spanAnnotations = serializers.BooleanField(default=False)
    doNotStore = serializers.BooleanField(default=False)
    dropUnsupportedAttributes = serializers.BooleanField(default=False)


class SuggestRequest(_AboutAComment):
    attributeScores = serializers.DictField(child=AttributeScores(), default=dict)
