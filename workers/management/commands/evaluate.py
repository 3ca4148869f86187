import json
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from moderation.files.mapping import plain_name
from moderation.files.reader import CommentFile, Row
from spans_model.evaluation import evaluate, worst_errors
from spans_model.spans import Span, from_offsets
from workers.management.file_command import FileCommand

if TYPE_CHECKING:
    from spans_model import Tagger


class Command(FileCommand):
    help = "Measure a model on a file with a `spans`, `toxic` or `toxicity` column. Prints JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--worst", type=int, default=5, help="How many errors to list.")

    def process(self, comments: CommentFile, tagger: "Tagger", options: dict[str, Any]) -> None:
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
        predictions = tagger.predict(row.text for row in rows)
        figures = evaluate(predictions, **labels)
        if gold := labels.get("spans"):
            found = [prediction.spans for prediction in predictions]
            worst = worst_errors(found, gold, max(options["worst"], 0))
            figures["worst_errors"] = [_error(rows[i], found[i], gold[i]) for i in worst]
        rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 4))
        self.stdout.write(json.dumps(rounded, indent=2))


def _error(row: Row, predicted: Sequence[Span], gold: Sequence[Span]) -> dict[str, Any]:
    def words(spans: Sequence[Span]) -> list[str]:
        return [row.text[span.start : span.end] for span in spans]

    return {"line": row.line, "text": row.text, "predicted": words(predicted), "gold": words(gold)}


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
