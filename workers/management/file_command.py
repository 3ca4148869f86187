"""What `predict` and `evaluate` share: a file of comments and a model."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import BaseCommand, CommandError

from moderation.files.mapping import NeedsTextColumn
from moderation.files.reader import CommentFile, open_comments
from moderation.files.table import UnreadableFile
from spans_model import ModelError

if TYPE_CHECKING:
    from spans_model import Tagger


class FileCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, TSV, XLSX, JSON or JSON Lines.")
        parser.add_argument("--model", help="fast, accurate (the default on a GPU) or a folder.")
        parser.add_argument("--text-column", default="", help="The column with the comments.")

    def handle(self, *args: Any, file: Path, model: str, text_column: str, **options: Any) -> None:
        from spans_model import Tagger

        try:
            wanted = {"text": text_column} if text_column else {}
            with file.open("rb") as stream, open_comments(stream, wanted) as comments:
                comments.mapping()  # Any question comes before the wait for the model.
                self.process(comments, Tagger.load(model), options)
        except NeedsTextColumn as error:
            raise CommandError(f"{error} Choose one with --text-column.") from error
        except BrokenPipeError:
            raise SystemExit(1) from None
        except (OSError, UnreadableFile, ModelError) as error:
            raise CommandError(error) from error

    def process(self, comments: CommentFile, tagger: "Tagger", options: dict[str, Any]) -> None:
        raise NotImplementedError
