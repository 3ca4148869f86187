from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

from moderation.api.inputs import is_id

ROWS_ON_A_PAGE = 50


class OldestFirst(CursorPagination):
    ordering = "id"
    page_size = 200

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not is_id(str(cursor.position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


class NewestFirst(OldestFirst):
    ordering = "-id"


def page_edge(request: HttpRequest) -> int | None:
    return int(before) if is_id(before := request.GET.get("before", "")) else None


def newest_page(request: HttpRequest, rows: QuerySet) -> dict[str, Any]:
    """The same for a page's list, which is as quick at its millionth row as at its first."""
    if (before := page_edge(request)) is not None:
        rows = rows.filter(pk__lt=before)
    found = list(rows.order_by("-pk")[: ROWS_ON_A_PAGE + 1])
    older = found[ROWS_ON_A_PAGE - 1].pk if len(found) > ROWS_ON_A_PAGE else None
    return {"rows": found[:ROWS_ON_A_PAGE], "older": older}
