from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from moderation.api.errors import error_json
from moderation.files.limits import FILE_BYTES, FILE_TOO_LARGE

Handler = Callable[[HttpRequest], HttpResponse]
_ROOM_FOR_OTHER_FIELDS = 2**20


def refuse_oversized(get_response: Handler) -> Handler:
    """Answer from the declared length, before Django spools the body to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        if not (length.isdecimal() and int(length) > FILE_BYTES + _ROOM_FOR_OTHER_FIELDS):
            return get_response(request)
        if request.path.startswith("/api/"):
            return error_json(413, FILE_TOO_LARGE)
        return render(request, "uploads/too_large.html", {"cause": FILE_TOO_LARGE}, status=413)

    return middleware
