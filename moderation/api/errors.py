"""Every API error has a `detail` for people and a `code` for programs."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from moderation.errors import Refusal, TooLarge

CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "permission_denied",
    404: "not_found",
    405: "method_not_allowed",
    406: "not_acceptable",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "throttled",
    500: "server_error",
    503: "unavailable",
}


def api_error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's own handler leaves these to Django, which answers in HTML.
    if isinstance(error, RequestDataTooBig):
        error = TooLarge(f"A JSON body can be {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB.")
    elif isinstance(error, RecursionError):
        error = Refusal("The JSON is nested too deeply.")
    if (response := exception_handler(error, context)) is None:
        return None
    if isinstance(error, ValidationError):
        fields = error.detail if isinstance(error.detail, dict) else {}
        response.data = {**fields, "detail": " ".join(list(_messages(error.detail))[:10])}
    response.data["code"] = CODES.get(response.status_code, "error")
    return response


def error_json(status: int, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail, "code": CODES[status]}, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_json(404, "There is no such call. /api/docs/ lists them.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_json(500, "Something went wrong. The server’s log has the cause.")
    return defaults.server_error(request)


def _messages(detail: Any, path: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _messages(inner, path if name == "non_field_errors" else f"{path}.{name}")
    elif isinstance(detail, list):
        for inner in detail:
            yield from _messages(inner, path)
    else:
        yield f"{path[1:]}: {detail}" if path else str(detail)
