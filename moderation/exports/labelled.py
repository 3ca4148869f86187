"""Texts with their spans, as other tools take them."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import QuerySet

from moderation.comments.models import Comment
from moderation.exports.rows import Exported, Spans, chunks
from moderation.exports.tables import csv_lines
from moderation.files.labels import LABEL_NAMES
from moderation.files.own_format import FORMULA

MASK = "█"
# The label of a span with no kind.
TOXIC = "toxic"
_NOT_BLANK = re.compile(r"\S")


def as_semeval(comments: QuerySet[Comment]) -> Iterator[bytes]:
    def row(each: Exported) -> list[Any]:
        escape = _escape(each.text)
        offsets = [at + len(escape) for s in each.spans for at in range(s["start"], s["end"])]
        return [offsets, escape + each.text]

    yield b"spans,text\r\n"
    for chunk in _gold(comments):
        yield csv_lines(map(row, chunk))


def as_doccano(comments: QuerySet[Comment]) -> Iterator[bytes]:
    for chunk in _gold(comments):
        yield msgspec.json.Encoder().encode_lines(
            {
                **_fields(each),
                "label": [[s["start"], s["end"], s["kind"] or TOXIC] for s in each.spans],
            }
            for each in chunk
        )


def as_label_studio(comments: QuerySet[Comment]) -> Iterator[bytes]:
    """Reviews are annotations, and the model's spans are predictions."""
    opening = b"[\n"
    for chunk in filter(None, chunks(comments)):
        yield opening + b",\n".join(msgspec.json.encode(_task(each)) for each in chunk)
        opening = b",\n"
    yield b"[]\n" if opening == b"[\n" else b"\n]\n"


def as_masked(comments: QuerySet[Comment]) -> Iterator[bytes]:
    """An unscored comment is left out, because none of it would be masked."""

    def row(each: Exported) -> list[Any]:
        cells = [each.outside_id, _masked(each.text, each.spans)]
        return [each.id, *(_escape(cell) + cell for cell in cells)]

    yield b"\xef\xbb\xbftoxmark_id,toxmark_outside_id,text\r\n"
    for chunk in chunks(comments):
        yield csv_lines(row(each) for each in chunk if each.score is not None or each.is_gold)


def _gold(comments: QuerySet[Comment]) -> Iterator[list[Exported]]:
    """These formats cannot say "not reviewed": no spans would mean clean."""
    decided = comments.filter(entry__review__isnull=False)
    return ([each for each in chunk if each.is_gold] for chunk in chunks(decided))


def _escape(cell: str) -> str:
    return "'" if FORMULA.match(cell) else ""


def _fields(each: Exported) -> dict[str, Any]:
    """Less the labels that it may have been imported with, which would rival the current ones."""
    fields = {name: cell for name, cell in each.columns.items() if name not in LABEL_NAMES}
    return fields | {"text": each.text} | ({"id": each.outside_id} if each.outside_id else {})


def _task(each: Exported) -> dict[str, Any]:
    predicted = {"score": each.score, "result": _results(each.text, each.predicted_spans)}
    return {
        "data": _fields(each),
        "annotations": [{"result": _results(each.text, each.spans)}] if each.is_gold else [],
        "predictions": [] if each.score is None else [predicted],
    }


def _results(text: str, spans: Spans) -> list[dict[str, Any]]:
    return [
        {
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": span["start"],
                "end": span["end"],
                "text": text[span["start"] : span["end"]],
                "labels": [span["kind"] or TOXIC],
            },
        }
        for span in spans
    ]


def _masked(text: str, spans: Spans) -> str:
    parts, done = [], 0
    for span in spans:
        parts += [
            text[done : span["start"]],
            _NOT_BLANK.sub(MASK, text[span["start"] : span["end"]]),
        ]
        done = span["end"]
    return "".join([*parts, text[done:]])
