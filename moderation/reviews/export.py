"""Reviews as CSV in the format of SemEval-2021 Task 5."""

import csv
import io
import re
from collections.abc import Iterator

from django.http import StreamingHttpResponse

from moderation.reviews.gold import confirmed_reviews, labelled
from spans_model.spans import to_offsets

# A text that already opens like an escaped formula gets an apostrophe too, so that removing one
# apostrophe from every match gives the original back.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_CHUNK_CHARACTERS = 65_536


def semeval_response() -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _semeval_chunks(),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="toxmark-reviews.csv"'},
    )


def _semeval_chunks() -> Iterator[str]:
    buffer = io.StringIO()
    buffer.write("spans,text\r\n")
    # Always quoted, lest a spreadsheet that splits on semicolons find a formula after one.
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL)
    for each in labelled(confirmed_reviews().order_by("comment_id")):
        escape = "'" if _FORMULA.match(each.text) else ""
        offsets = [offset + len(escape) for offset in sorted(to_offsets(each.spans))]
        writer.writerow([offsets, escape + each.text])
        if buffer.tell() >= _CHUNK_CHARACTERS:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()
