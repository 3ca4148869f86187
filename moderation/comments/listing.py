"""One page of the comments that pass some filters, quickly whether they are many or few."""

from typing import Any

from django.db.models import Case, F, QuerySet, When
from rest_framework.request import Request

from moderation.api.paging import OldestFirst
from moderation.comments.context import COMMENTS
from moderation.comments.models import Comment

# In these many comments, a filter that one in a hundred pass fills a page of fifty.
NEARBY_PER_ROW = 100


def next_to(
    comments: QuerySet[Comment], edge: int | None, older: bool, count: int
) -> QuerySet[Comment]:
    """The `count` that come before or after the id `edge`, or else the newest or the oldest."""
    sign, beyond, within = (-1, "pk__lt", "pk__gte") if older else (1, "pk__gt", "pk__lte")
    order = "-pk" if older else "pk"
    if edge is None:
        edge = (Comment.objects.order_by(order).values_list("pk", flat=True).first() or 0) - sign
    bounds = {beyond: edge, within: edge + sign * count * NEARBY_PER_ROW}
    # PostgreSQL does not carry a range across a join.
    nearby = comments.filter(**bounds, **{f"entry__{name}": pk for name, pk in bounds.items()})
    if len(found := list(nearby.order_by(order).values_list("pk", flat=True)[:count])) < count:
        # With any use of the key that it can see through, the database would walk every comment
        # in order, instead of starting from the index or the narrow table that the filters name.
        distance = Case(When(then=sign * F("pk"), **{beyond: edge})).asc(nulls_last=True)
        found = list(comments.order_by(distance).values_list("pk", flat=True)[:count])
    return COMMENTS.filter(pk__in=found, **{beyond: edge})


class InFileOrder(OldestFirst):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        offset, older, position = self.decode_cursor(request) or (0, False, None)
        edge = None if position is None else int(position)
        page = next_to(queryset, edge, older, offset + self.page_size + 1)
        return super().paginate_queryset(page, request, view)
