"""Errors as Google's APIs word them, which is what Perspective's clients parse."""

from collections.abc import Sequence
from typing import Any

from rest_framework.response import Response

from moderation.api.errors import api_error_response
from moderation.errors import Refusal

_ERROR_TYPE = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}


class Invalid(Refusal):
    def __init__(self, message: str, error_type: str = "INVALID_REQUEST", **more: Any) -> None:
        super().__init__(message)
        self.details = [{"@type": _ERROR_TYPE, "errorType": error_type, **more}]


def unsupported_languages(attribute: str, languages: Sequence[str], how: str) -> Invalid:
    """`how` is `requestedLanguages` or `detectedLanguages`."""
    return Invalid(
        f"Attribute {attribute} does not support request languages: {', '.join(languages)}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError={how: list(languages), "attribute": attribute},
    )


def google_error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if response := api_error_response(error, context):
        code = response.status_code
        fields = {
            "code": code,
            "message": response.data["detail"],
            "status": _STATUSES.get(code, "INVALID_ARGUMENT"),
        }
        details = {"details": error.details} if isinstance(error, Invalid) else {}
        response.data = {"error": fields | details}
    return response
