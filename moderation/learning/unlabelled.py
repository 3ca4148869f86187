"""The site's own comments, for self-training and pre-training. None is ever a held-out text."""

import random
from collections.abc import Collection, Iterator
from itertools import islice

from django.db.models import Q

from moderation.bulk import in_chunks
from moderation.comments.models import Comment
from moderation.queue.models import WAITING, QueueEntry
from moderation.reviews.held_out import is_held_out, plain_text

# One enormous comment must not make a run take hours.
LONGEST_COMMENT = 2_000


def silver_candidates(
    least_score: float, most: int, gold_texts: Collection[str], chooser: random.Random
) -> list[str]:
    """Unreviewed texts that score high, and as many that score low. Gold wins over its copies."""
    taken = set(map(plain_text, gold_texts))
    toxic = list(islice(_shuffled(WAITING & Q(priority__gte=least_score), taken, chooser), most))
    calm = _shuffled(WAITING & Q(priority__lt=least_score), taken, chooser)
    return [*toxic, *islice(calm, len(toxic))]


def any_texts(most: int, chooser: random.Random) -> list[str]:
    return list(islice(_shuffled(Q(), set(), chooser), most))


def _shuffled(which: Q, taken: set[str], chooser: random.Random) -> Iterator[str]:
    entries = QueueEntry.objects.filter(which, characters__lte=LONGEST_COMMENT)
    ids = list(entries.order_by("pk").values_list("pk", flat=True))
    chooser.shuffle(ids)
    for chunk in in_chunks(ids):
        texts = dict(Comment.objects.filter(pk__in=chunk).values_list("pk", "text"))
        for text in filter(None, map(texts.get, chunk)):
            if not is_held_out(text) and (plain := plain_text(text)) not in taken:
                taken.add(plain)
                yield text
