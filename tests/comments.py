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


def receive(content, text_column=""):
    user, _ = User.objects.get_or_create(username="uploader")
    return receive_upload(ContentFile(content, name="comments.csv"), user, text_column)


def imported(content, text_column=""):
    upload = receive(content, text_column)
    assert import_next()
    upload.refresh_from_db()
    return upload


def score_batch(version, scores=None):
    """Give the next batch fixed predictions, for tests of what happens around the model."""
    batch = claim_batch(version.pk)
    store_predictions(version.pk, batch, fixed_predictions(batch, scores))
    return [comment.text for comment in batch]


def fixed_predictions(batch, scores=None):
    return [
        Prediction((scores or {}).get(c.text, 0.5), (Span(0, 1, "insult", 0.9),)) for c in batch
    ]


def waiting(version, scores):
    """Put texts in the queue with these scores. Returns each text's comment id."""
    upload = imported(csv_of(scores))
    score_batch(version, scores)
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


def set_policy(**fields):
    Policy.objects.update_or_create(pk=1, defaults=fields)
