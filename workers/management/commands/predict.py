import json
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from moderation.files.reader import CommentFile
from workers.management.file_command import FileCommand

if TYPE_CHECKING:
    from spans_model import Tagger

CHUNK_ROWS = 1_000


class Command(FileCommand):
    help = "Print one JSON line per row of a file: text, score and spans. Needs no server."

    def process(self, comments: CommentFile, tagger: "Tagger", options: dict[str, Any]) -> None:
        rows = comments.rows()
        skipped = 0
        while chunk := list(islice(rows, CHUNK_ROWS * (1 + 4 * tagger.runtime.text_workers))):
            predictions = iter(tagger.predict(row.text for row in chunk if not row.problem))
            for row in chunk:
                if row.problem:
                    skipped += 1
                    self.stderr.write(f"Line {row.line}: {row.problem}")
                else:
                    self.stdout.write(json.dumps({"text": row.text, **next(predictions).as_dict()}))
        if skipped:
            raise CommandError(f"Rows not scored: {skipped}.")
