"""Fill the site in TOXMARK_DATA_DIR with scored comments, without running the model on them all.

Each is one of a file's first texts with a number added, and gets that text's real prediction.
One in ten has been reviewed, in the last thirty days.
"""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.bench import write_export
from moderation.files.reader import read_rows
from spans_model import Tagger

DISTINCT_TEXTS = 1_000
REVIEWED_ONE_IN, DAYS = 10, 30


def load(texts: list[str], rows: int) -> None:
    from django.core.files import File
    from django.db import connection

    from moderation.accounts.people import add_person
    from moderation.comments.search import index_more
    from moderation.dashboard.tallies import store_next_tally
    from moderation.management.migrating import migrate_quietly
    from moderation.scoring import backlog
    from moderation.uploads.importing import import_next
    from moderation.uploads.receiving import receive_upload
    from workers.model_store import live_version, read_version

    migrate_quietly()
    version = live_version()
    predictions = dict(zip(texts, Tagger(read_version(version)).predict(texts), strict=True))
    with TemporaryDirectory() as folder:
        write_export(file := Path(folder, "comments.csv"), texts, rows)
        with file.open("rb") as stream:
            uploader = add_person(None, "loader", "lead")
            receive_upload(File(stream, file.name), uploader, source="benchmark")
    while import_next() or index_more():
        pass
    # Nobody is reviewing, so transactions can be long.
    backlog.BATCH_COMMENTS, backlog.BATCH_CHARACTERS = 10_000, 10**8
    while batch := backlog.claim_batch(version.pk):
        found = [predictions[comment.text.rpartition(" ")[0]] for comment in batch]
        backlog.store_predictions(version.pk, batch, found)
    _review(
        uploader.pk, sorted(random.Random(0).sample(range(1, rows + 1), rows // REVIEWED_ONE_IN))
    )
    while store_next_tally():
        pass
    if connection.vendor == "postgresql":  # As autovacuum soon would.
        connection.cursor().execute("VACUUM ANALYZE")


def _review(moderator: int, comments: list[int]) -> None:
    from django.utils import timezone

    from moderation.dashboard.tallies import DAY
    from moderation.models import Prediction, Review
    from moderation.reviews.wholesale import decide_free

    for day in range(DAYS):
        own = comments[day::DAYS]
        decide_free(
            [
                Review(
                    comment_id=shown.comment_id,
                    moderator_id=moderator,
                    prediction=shown,
                    spans=shown.spans,
                    decision="remove" if shown.spans else "keep",
                    model_f1=1,
                    seconds=5,
                )
                for shown in Prediction.objects.filter(comment__in=own)
            ]
        )
        Review.objects.filter(comment__in=own).update(created_at=timezone.now() - day * DAY)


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
