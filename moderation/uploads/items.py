"""A file's row as a comment, with the review that it brings if it has one."""

from functools import cache

import msgspec

from moderation.comments.intake import Incoming, source_named
from moderation.files import limits, own_format
from moderation.files.labels import BadLabels, read_spans
from moderation.files.reader import CommentFile, Row
from moderation.files.table import UnreadableFile
from moderation.reviews.models import CONFIRMED, WITH_SPANS, Decision, Origin
from moderation.team.models import LONGEST_REASON
from moderation.uploads.models import Upload
from spans_model.spans import Span

MOST_SOURCES = 1_000


class BadRow(Exception):
    pass


class Label(msgspec.Struct, array_like=True):
    spans: tuple[Span, ...]
    decision: str
    reason: str = ""
    origin: str = Origin.IMPORT.value


class Item(msgspec.Struct, array_like=True, gc=False):
    comment: Incoming
    # As written. It can be read only when the whole file has been seen.
    time: str
    label: Label | None = None
    # From our own export: the id and the time of receipt on the site that wrote it.
    exported_as: tuple[str, str] | None = None


class ItemMaker:
    def __init__(self, upload: Upload, file: CommentFile) -> None:
        self._upload, self._is_own_export = upload, file.is_own_export
        mapping = file.mapping()
        self._columns = [mapping.get(f, "") for f in ("id", "author", "time", "thread", "parent")]
        self._source_named = cache(source_named)
        self._labels = file.label_column() if upload.gold and not file.is_own_export else None
        if upload.gold and not (self._labels or file.is_own_export):
            raise UnreadableFile(
                "The file has no labels. Reviews come from SemEval CSV, doccano JSONL, "
                "Label Studio JSON or a Toxmark export."
            )

    def item(self, row: Row, number: int) -> Item:
        line, text, cells = row.line, row.text, row.columns
        if row.problem or not text or text.isspace():
            raise BadRow(row.problem or "The text is empty.")
        outside_id, author, time, thread, parent = [cells.get(c, "").strip() for c in self._columns]
        if len(outside_id) > limits.NAME_CHARACTERS:
            raise BadRow(f"The id has over {limits.NAME_CHARACTERS} characters.")
        author, source = author[: limits.NAME_CHARACTERS], self._upload.source_id
        comment = Incoming(
            text, cells, outside_id, author, None, thread, parent, source, line, number
        )
        item = Item(comment, time)
        try:
            if self._is_own_export:
                self._restore(item, cells)
            elif self._labels:
                self._add_label(item, self._labels)
        except BadLabels as error:
            raise BadRow(str(error)) from error
        return item

    def _add_label(self, item: Item, column: str) -> None:
        comment = item.comment
        spans = read_spans(column, comment.columns.get(column, ""), comment.text)
        if spans is None:
            return
        # Our SemEval export guards a formula with an apostrophe, which its offsets count.
        plain = own_format.unescaped(comment.text)
        if column == "spans" and plain != comment.text and all(span.start for span in spans):
            comment.text = plain
            spans = tuple(Span(span.start - 1, span.end - 1, span.kind) for span in spans)
        item.label = Label(spans, (Decision.REMOVE if spans else Decision.KEEP).value)

    def _restore(self, item: Item, cells: dict[str, str]) -> None:
        def own(name: str) -> str:
            return cells.get(own_format.PREFIX + name, "")

        comment = item.comment
        names = {name: own_format.original_name(name) for name in cells}
        comment.columns = {new: cells[name] for name, new in names.items() if new}
        item.exported_as = (own("id"), own("received_at"))
        if own("source") and not comment.source_id:
            if self._source_named.cache_info().currsize > MOST_SOURCES:
                raise UnreadableFile(f"The file names over {MOST_SOURCES:,} sources.")
            comment.source_id = self._source_named(own("source")[:200]).pk
        if own("decision") in Decision.values and self._upload.uploaded_by.is_lead:
            has_spans = own("origin") in WITH_SPANS
            spans = read_spans("", own("spans"), comment.text) if has_spans else None
            origin = Origin.IMPORT if own("origin") in CONFIRMED else Origin.COPY
            origin = Origin.BULK if spans is None else origin
            reason = own("reason")[:LONGEST_REASON]
            item.label = Label(spans or (), own("decision"), reason, origin.value)
