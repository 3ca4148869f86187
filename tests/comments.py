"""Comments for tests to work on."""

import csv
import io
from itertools import product

from django.core.files.base import ContentFile

from moderation.models import Policy, User
from moderation.scoring.backlog import claim_batch, store_predictions
from moderation.uploads.importing import import_next
from moderation.uploads.receiving import receive_upload
from spans_model import Prediction, Span

# The word that the made-up community below cannot stand, and no public data marks.
TABOO = "pineapple"


def csv_of(texts):
    buffer = io.StringIO()
    csv.writer(buffer).writerows([["author", "text"], *(["someone", text] for text in texts)])
    return buffer.getvalue().encode()


def receive(content, **options):
    user, _ = User.objects.get_or_create(username="uploader", role="lead")
    content = content.encode() if isinstance(content, str) else content
    return receive_upload(ContentFile(content, name="comments.csv"), user, **options)


def imported(content, **options):
    upload = receive(content, **options)
    assert import_next()
    upload.refresh_from_db()
    return upload


def score_batch(version, scores=None, kinds=None):
    """Give the next batch fixed predictions, for tests of what happens around the model."""
    batch = claim_batch(version.pk)
    store_predictions(version.pk, batch, fixed_predictions(batch, scores, kinds))
    return [comment.text for comment in batch]


def fixed_predictions(batch, scores=None, kinds=None):
    """Each has one span, an insult unless `kinds` gives its text another kind or None."""

    def spans(text):
        kind = (kinds or {}).get(text, "insult")
        return (Span(0, 1, kind, 0.9),) if kind else ()

    return [Prediction((scores or {}).get(c.text, 0.5), spans(c.text)) for c in batch]


def waiting(version, scores, kinds=None, **options):
    """Put texts in the queue with these scores. Returns each text's comment id."""
    upload = imported(csv_of(scores), **options)
    score_batch(version, scores, kinds)
    return dict(upload.comments.values_list("text", "pk"))


def community_texts():
    """200 different comments, half of them with the taboo word."""
    openings = ("I think", "Honestly,", "My aunt says", "We all know", "Last night I heard")
    foods = (TABOO, "cheese", TABOO, "basil")
    dishes = ("pizza", "toast", "rice", "pasta", "salad", "soup", "pie", "bread", "cake", "stew")
    return [
        f"{opening} {food} {'belongs on' if index < 2 else 'goes well with'} {dish}."
        for opening, dish, (index, food) in product(openings, dishes, enumerate(foods))
    ]


def community_review(comment_id, text):
    start = text.find(TABOO)
    spans = [{"start": start, "end": start + len(TABOO)}] if start >= 0 else []
    return {"comment": comment_id, "spans": spans, "decision": "remove" if spans else "keep"}


def next_text(client, query=""):
    response = client.post(f"/api/v1/queue/next/{query}")
    return None if response.status_code == 204 else response.json()["text"]


def set_policy(**fields):
    Policy.objects.update_or_create(pk=1, defaults=fields)
