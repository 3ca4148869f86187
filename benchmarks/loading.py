"""Fill the site in TOXMARK_DATA_DIR with scored comments, without running the model on them all.

Each is one of a file's first texts with a number added, and gets that text's real prediction.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.files import write_export
from moderation.files.reader import read_rows
from spans_model import Tagger

DISTINCT_TEXTS = 1_000


def load(texts: list[str], rows: int) -> None:
    from django.core.files import File

    from moderation.accounts.people import add_person
    from moderation.comments.search import index_more
    from moderation.management.migrating import migrate_quietly
    from moderation.scoring.backlog import claim_batch, store_predictions
    from moderation.uploads.importing import import_next
    from moderation.uploads.receiving import receive_upload
    from workers.model_store import live_version, read_version

    migrate_quietly()
    version = live_version()
    predictions = dict(zip(texts, Tagger(read_version(version)).predict(texts), strict=True))
    with TemporaryDirectory() as folder:
        write_export(file := Path(folder, "comments.csv"), texts, rows)
        with file.open("rb") as stream:
            uploader = add_person(None, "loader", "service")
            receive_upload(File(stream, file.name), uploader, source="benchmark")
    while import_next() or index_more():
        pass
    while batch := claim_batch(version.pk):
        found = [predictions[comment.text.rpartition(" ")[0]] for comment in batch]
        store_predictions(version.pk, batch, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("rows", type=int)
    arguments = parser.parse_args()
    texts = [row.text for row in read_rows(arguments.file.read_bytes())[:DISTINCT_TEXTS]]
    django.setup()
    load(texts, arguments.rows)


if __name__ == "__main__":
    main()
