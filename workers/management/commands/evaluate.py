import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from moderation.uploads.header import plain_name
from moderation.uploads.reader import CommentFile, Row
from spans_model.evaluation import evaluate
from spans_model.spans import Span, from_offsets
from workers.management.file_command import FileCommand

if TYPE_CHECKING:
    from spans_model import Tagger


class Command(FileCommand):
    help = "Measure a model on a file with a `spans`, `toxic` or `toxicity` column. Prints JSON."

    def process(self, comments: CommentFile, tagger: "Tagger") -> None:
        rows = list(comments.rows())
        if bad := next((row for row in rows if row.problem), None):
            raise CommandError(f"Line {bad.line}: {bad.problem}")
        labels = {
            plain_name(column): [_label(row, column) for row in rows]
            for column in comments.columns
            if plain_name(column) in _LABELS
        }
        if not labels:
            raise CommandError("The file has no labels: no spans, toxic or toxicity column.")
        figures = evaluate(tagger.predict(row.text for row in rows), **labels)
        rounded = {name: value and round(value, 4) for name, value in figures.items()}
        self.stdout.write(json.dumps(rounded, indent=2))


def _label(row: Row, column: str) -> Any:
    parse, expected = _LABELS[plain_name(column)]
    cell = row.columns.get(column, "").strip()
    try:
        return parse(cell, row.text)
    except (ValueError, TypeError) as error:
        raise CommandError(
            f"Line {row.line}: {column} must be {expected}, not {cell!r}."
        ) from error


def _spans(cell: str, text: str) -> tuple[Span, ...]:
    offsets = json.loads(cell)
    if not all(type(offset) is int and 0 <= offset < len(text) for offset in offsets):
        raise ValueError
    return from_offsets(offsets)


def _share(cell: str, text: str) -> float | None:
    if not cell:
        return None
    if not 0 <= (share := float(cell.replace(",", "."))) <= 1:
        raise ValueError
    return share


def _flag(cell: str, text: str) -> bool | None:
    share = _share({"true": "1", "false": "0"}.get(cell.lower(), cell), text)
    return None if share is None else share >= 0.5


_LABELS: dict[str, tuple[Callable[[str, str], Any], str]] = {
    "spans": (_spans, "a list of character offsets inside the text, like [0, 1, 2]"),
    "toxic": (_flag, "0 or 1"),
    "toxicity": (_share, "a number from 0 to 1"),
}
