"""Add comments, from a file or the API, without adding any twice."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

import msgspec
from django.db import transaction
from django.utils import timezone

from moderation.bulk import insert_rows
from moderation.comments.models import Comment, Source
from moderation.erasure.models import were_erased
from moderation.errors import Refusal
from moderation.files import limits
from moderation.nudges import Work, nudge
from moderation.queue.keys import head_start, key_of
from moderation.queue.models import QueueEntry

# A shorter id of digits alone may be no more than the row's number in its file.
ROW_NUMBER_DIGITS = 9


class Incoming(msgspec.Struct, array_like=True, gc=False):
    text: str
    columns: dict[str, str] = {}
    outside_id: str = ""
    author: str = ""
    # In UTC.
    time: datetime | None = None
    thread: str = ""
    parent: str = ""
    source_id: int | None = None
    line: int | None = None
    number: int | None = None


class Taken(msgspec.Struct, gc=False):
    """What became of an incoming comment."""

    # It stays 0 for one that was erased.
    id: int = 0
    is_new: bool = True
    # The same comment as already taken: with other text if this one is new, or else with this.
    earlier: "Taken | None" = None

    @property
    def outcome(self) -> str:
        if self.is_new:
            return "edited" if self.earlier else "added"
        return "matched" if self.id else "erased"


def source_named(name: str) -> Source:
    return Source.objects.get_or_create(name=name)[0]


@transaction.atomic
def post_comments(source: Source, comments: Sequence[Incoming]) -> list[Taken]:
    source = Source.objects.select_for_update(no_key=True).get(pk=source.pk)
    names = list(dict.fromkeys([*source.columns, *(n for c in comments for n in c.columns)]))
    if len(names) > limits.COLUMNS:
        raise Refusal(f"A source can have {limits.COLUMNS:,} column names.")
    if names != source.columns:
        Source.objects.filter(pk=source.pk).update(columns=names)
    for comment in comments:
        comment.source_id = source.pk
    nudge(Work.SCORING)
    nudge(Work.IMPORTING)  # Its worker keeps the search index.
    return take_in(comments, [None] * len(comments), None, timezone.now())


def take_in(
    comments: Sequence[Incoming], known: Sequence[int | None], upload_id: int | None, at: datetime
) -> list[Taken]:
    """`known` has the id of each comment that the caller has already recognised.

    Call it in a transaction that has locked the comments' sources.
    """
    versions = _versions(comments, upload_id)
    taken = []
    erased = were_erased([(c.text, c.author, c.outside_id) for c in comments])
    for comment, known_id, is_erased in zip(comments, known, erased, strict=True):
        outcome = Taken(known_id or 0, is_new=not (known_id or is_erased))
        if outcome.is_new and comment.outside_id:
            texts = versions[_name(comment)]
            if same := texts.get(comment.text):
                outcome = Taken(is_new=False, earlier=same)
            elif comment.source_id:
                outcome.earlier = next(reversed(texts.values()), None)
                texts[comment.text] = outcome
        taken.append(outcome)

    new = [(comment, each) for comment, each in zip(comments, taken, strict=True) if each.is_new]
    ids = _insert([comment for comment, _ in new], upload_id, at)
    for (_, each), pk in zip(new, ids, strict=True):
        each.id = pk
    for each in taken:
        if each.earlier and each.is_new:
            Comment.objects.filter(pk=each.id).update(edit_of=each.earlier.id)
        elif each.earlier:
            each.id = each.earlier.id
    return taken


def _name(comment: Incoming) -> tuple[object, ...]:
    """Equal for versions of one comment. With no source, the id alone proves too little."""
    if comment.source_id:
        return comment.source_id, comment.outside_id
    return None, comment.outside_id, comment.author, comment.time, comment.thread


def _versions(
    comments: Sequence[Incoming], upload_id: int | None
) -> dict[tuple[object, ...], dict[str, Taken]]:
    """The texts already stored under these comments' names, oldest first."""
    ids = {comment.outside_id for comment in comments if comment.source_id or _is_telling(comment)}
    stored = Comment.objects.filter(outside_id__in=ids - {""}).order_by("pk")
    versions: dict[tuple[object, ...], dict[str, Taken]] = defaultdict(dict)
    fields = ("text", "outside_id", "author", "time", "thread", "source_id")
    for row in stored.values("pk", "upload_id", *fields):
        pk, upload = row.pop("pk"), row.pop("upload_id")
        comment = Incoming(**row)
        if comment.source_id or (_is_telling(comment) and upload != upload_id):
            versions[_name(comment)][comment.text] = Taken(pk, is_new=False)
    return versions


def _is_telling(comment: Incoming) -> bool:
    is_row_number = comment.outside_id.isdecimal() and len(comment.outside_id) <= ROW_NUMBER_DIGITS
    return bool(comment.author or comment.time) or not is_row_number


def _insert(comments: Sequence[Incoming], upload_id: int | None, at: datetime) -> list[int]:
    as_json = msgspec.json.Encoder().encode
    ids = insert_rows(
        Comment,
        Incoming.__struct_fields__,
        [
            (
                c.text, as_json(c.columns).decode(), c.outside_id, c.author,
                c.time and str(c.time).removesuffix("+00:00"), c.thread, c.parent, c.source_id,
                c.line, c.number,
            )
            for c in comments
        ],
        upload_id=upload_id,
        received_at=at,
    )  # fmt: skip
    insert_rows(
        QueueEntry,
        ("comment_id", "characters", "source_key", "text_key", "author_key"),
        [
            (pk, len(c.text), c.source_id, key_of(c.text), key_of(c.author) if c.author else None)
            for pk, c in zip(ids, comments, strict=True)
        ],
        upload_key=upload_id,
        head_start=head_start(at),
    )
    return ids
