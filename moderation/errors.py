"""Refusals that the rules raise. The API sends their message; pages show it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.views import exception_handler


class Refusal(APIException):
    status_code = 400


class Conflict(Refusal):
    status_code = 409


class TooLarge(Refusal):
    status_code = 413


class Unavailable(Refusal):
    status_code = 503


def api_error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """DRF's own handler leaves two kinds of bad JSON to Django, which answers in HTML."""
    if isinstance(error, RequestDataTooBig):
        error = TooLarge(f"A JSON body can be {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB.")
    elif isinstance(error, RecursionError):
        error = Refusal("The JSON is nested too deeply.")
    return exception_handler(error, context)


@contextmanager
def conflict_as_message(request: HttpRequest) -> Iterator[None]:
    """For a page that redirects after its action."""
    try:
        yield
    except Conflict as conflict:
        messages.error(request, str(conflict))
