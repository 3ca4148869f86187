"""Silver data: a teacher model's spans on comments that have no span labels."""

from collections.abc import Iterator, Sequence
from itertools import islice

from spans_model.config import Count, Positive, Section, Share
from spans_model.tagger import Tagger
from spans_model.training.examples import Example

CHUNK_COMMENTS = 256
SURELY_CLEAN = 0.2


class SelfTraining(Section, frozen=True):
    rounds: Count = 0
    comments: Positive = 10_000
    least_toxicity: Share = 0.8


def label_silver(teacher: Tagger, pool: Sequence[Example], settings: SelfTraining) -> list[Example]:
    """Take the pool in order. A comment not known to be toxic needs a high score to count."""

    def labelled() -> Iterator[Example]:
        for first in range(0, len(pool), CHUNK_COMMENTS):
            chunk = pool[first : first + CHUNK_COMMENTS]
            for example, found in zip(chunk, teacher.predict(e.text for e in chunk), strict=True):
                if example.toxic or found.score >= settings.least_toxicity:
                    yield Example(example.text, (found.spans,))

    return list(islice(labelled(), settings.comments))


def label_traffic(teacher: Tagger, texts: Sequence[str], least_toxicity: float) -> list[Example]:
    """The texts that the teacher is sure of, either way.

    Without clean ones a student drifts toward marking everything. It learns the teacher's score
    itself, not 0 or 1, so the choice of texts does not upset its calibration.
    """
    return [
        Example(text, (found.spans,), found.score)
        for text, found in zip(texts, teacher.predict(texts), strict=True)
        if found.readable
        and (found.score >= least_toxicity if found.spans else found.score <= SURELY_CLEAN)
    ]
