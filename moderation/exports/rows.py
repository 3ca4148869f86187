"""Comments with all that is known of them, read in chunks so that memory stays flat."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any

import msgspec
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from moderation.accounts.models import User
from moderation.comments.models import Comment, Source
from moderation.queue.models import state_of
from moderation.reviews.models import CONFIRMED, WITH_SPANS, Decision
from moderation.uploads.models import Upload

CHUNK_COMMENTS = 1_000
_JSON = ("columns", "entry__prediction__spans", "entry__review__spans")
_PLAIN = (
    "pk", "text", "source", "outside_id", "author", "time", "thread", "parent", "received_at",
    "entry__prediction__score", "entry__escalated_at", "entry__disputed", "entry__review__decision",
    "entry__review__reason", "entry__review__origin", "entry__review__moderator",
)  # fmt: skip

Spans = list[dict[str, Any]]


class Exported(msgspec.Struct, gc=False):
    text: str
    columns: dict[str, str]
    # The rest are written under their own names, with a prefix.
    id: int
    source: str
    outside_id: str
    author: str
    time: str
    thread: str
    parent: str
    received_at: str
    state: str
    decision: str
    reason: str
    origin: str
    moderator: str
    score: float | None
    # The reviewer's if someone confirmed them, or else the model's.
    spans: Spans
    predicted_spans: Spans

    @property
    def is_gold(self) -> bool:
        return self.origin in CONFIRMED and bool(self.spans or self.decision == Decision.KEEP)


@lru_cache(maxsize=1_000)
def written_time(moment: datetime | None) -> str:
    """Always with a fraction, so that Arrow takes the column for text in every part of a file."""
    return f"{moment.isoformat('T', 'microseconds')[:26]}Z" if moment else ""


def arrived_columns(comments: QuerySet[Comment]) -> list[str]:
    """The columns that these comments arrived with, less the text's."""
    pairs = set(comments.order_by().values_list("upload", "source").distinct())
    names: list[str] = []
    for upload in Upload.objects.filter(pk__in={upload for upload, _ in pairs}).order_by("pk"):
        names += upload.kept_columns
    for source in Source.objects.filter(pk__in={s for upload, s in pairs if not upload}):
        names += source.columns
    return list(dict.fromkeys(names))


def chunks(comments: QuerySet[Comment]) -> Iterator[list[Exported]]:
    names = dict(User.objects.values_list("pk", "username"))
    sources = dict(Source.objects.values_list("pk", "name"))
    last_id = comments.order_by("-pk").values_list("pk", flat=True).first() or 0
    # As text and through a bare cursor: the ORM's conversions would take most of the time.
    rows = comments.order_by("pk").values_list(
        *_PLAIN, *(Cast(name, TextField()) for name in _JSON)
    )
    after = 0
    while after < last_id:
        chunk = rows.filter(pk__gt=after, pk__lte=last_id)[:CHUNK_COMMENTS]
        with connection.cursor() as cursor:
            cursor.execute(*chunk.query.sql_with_params())
            found = [_exported(row, names, sources) for row in cursor.fetchall()]
        after = found[-1].id if found else last_id
        yield found


def _exported(row: tuple[Any, ...], names: dict[int, str], sources: dict[int, str]) -> Exported:
    (
        pk, text, source, outside_id, author, time, thread, parent, received_at, score, escalated,
        disputed, decision, reason, origin, moderator, columns, predicted, reviewed,
    ) = row  # fmt: skip
    predicted = _spans(predicted)
    return Exported(
        text,
        msgspec.json.decode(columns),
        pk,
        sources.get(source, ""),
        outside_id,
        author,
        written_time(time),
        thread,
        parent,
        written_time(received_at),
        state_of(score is not None, escalated, disputed, decision),
        decision or "",
        reason or "",
        origin or "",
        names.get(moderator, ""),
        score,
        _spans(reviewed) if origin in WITH_SPANS else predicted,
        predicted,
    )


def _spans(stored: str | None) -> Spans:
    if not stored or stored == "[]":
        return []
    spans = msgspec.json.decode(stored)
    return [{"start": s["start"], "end": s["end"], "kind": s["kind"] or ""} for s in spans]
