from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from moderation.comments.models import Comment
from moderation.exports import labelled, tables

CSV, JSON_LINES = "text/csv; charset=utf-8", "application/jsonl"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Format(NamedTuple):
    title: str
    file_name: str
    content_type: str
    write: Callable[[QuerySet[Comment]], Iterator[bytes]]


FORMATS = {
    "csv": Format("CSV", "comments.csv", CSV, tables.as_csv),
    "xlsx": Format("Excel", "comments.xlsx", XLSX, tables.as_workbook),
    "jsonl": Format("JSON Lines", "comments.jsonl", JSON_LINES, tables.as_json_lines),
    "semeval": Format("SemEval", "reviews.csv", CSV, labelled.as_semeval),
    "doccano": Format("doccano", "doccano.jsonl", JSON_LINES, labelled.as_doccano),
    "label-studio": Format(
        "Label Studio", "label-studio.json", "application/json", labelled.as_label_studio
    ),
    "masked": Format("Masked text", "masked.csv", CSV, labelled.as_masked),
}
