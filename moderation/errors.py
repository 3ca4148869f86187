"""Refusals that the rules raise. The API sends their message; pages show it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest
from rest_framework.exceptions import APIException


class Refusal(APIException):
    status_code = 400
    default_code = "invalid"


class Conflict(Refusal):
    status_code = 409
    default_code = "conflict"


class TooLarge(Refusal):
    status_code = 413
    default_code = "too_large"


class Unavailable(Refusal):
    status_code = 503
    default_code = "unavailable"


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """For a page that redirects after its action."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))
