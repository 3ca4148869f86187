"""What `predict` and `evaluate` share: a file of comments and a model."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import BaseCommand, CommandError

from moderation.uploads.limits import FILE_BYTES
from moderation.uploads.reader import CommentFile, NeedsTextColumn, UnreadableFile
from spans_model import ModelError

if TYPE_CHECKING:
    from spans_model import Tagger


class FileCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A CSV or TSV file with a header row.")
        parser.add_argument("--model", help="fast, accurate (the default on a GPU) or a folder.")
        parser.add_argument("--text-column", default="", help="The column with the comments.")

    def handle(self, *args: Any, file: Path, model: str, text_column: str, **options: Any) -> None:
        from spans_model import Tagger

        try:
            with file.open("rb") as stream:
                comments = CommentFile(stream.read(FILE_BYTES + 1), text_column)
            # A file that cannot be read to its end gives no output at all.
            if not sum(1 for _ in comments.rows()):
                raise UnreadableFile("The file has a header but no comments.")
            self.process(comments, Tagger.load(model), options)
        except NeedsTextColumn as error:
            raise CommandError(f"{error} Choose one with --text-column.") from error
        except BrokenPipeError:
            raise SystemExit(1) from None
        except (OSError, UnreadableFile, ModelError) as error:
            raise CommandError(error) from error

    def process(self, comments: CommentFile, tagger: "Tagger", options: dict[str, Any]) -> None:
        raise NotImplementedError
