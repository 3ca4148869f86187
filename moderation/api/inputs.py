from functools import cache
from typing import Any

from django.urls.converters import IntConverter
from rest_framework import serializers

LARGEST_ID = 2**63 - 1


class IdField(serializers.IntegerField):
    """A number that a database can look up without overflowing."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)


class IdConverter(IntConverter):
    """The same in a path."""

    regex = "[0-9]{1,18}"


def valid(serializer: type[serializers.Serializer], data: object) -> dict[str, Any]:
    return _shared(serializer).run_validation(data)


@cache
def _shared(serializer: type[serializers.Serializer]) -> serializers.Serializer:
    """A new one would copy all its fields for each call."""
    return serializer()


def is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 19
