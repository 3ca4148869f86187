"""Score the backlog with the live model."""

import logging
import os
import time

from moderation.learning.registry import live_version_id
from moderation.scoring import health
from moderation.scoring.backlog import claim_batch, release_batch, store_predictions
from spans_model import ModelError
from workers.live_model import LiveModel
from workers.presence import worker_name

# A task ends this often, so that the worker can be stopped and notices a new model.
TURN_SECONDS = 2
# A backlog takes every core. Pages, imports and callers who wait go first, and training last.
NICENESS = 7
# Small, so that someone who has just uploaded a file has something to review at once.
FIRST_BATCH = 16

logger = logging.getLogger(__name__)


class ScoringWorker:
    def __init__(self) -> None:
        self._name = worker_name()
        self._model = LiveModel()
        self._has_reported = False
        self._was_idle = True

    def score_for_a_while(self) -> bool:
        """True if there may be more to score."""
        if not self._has_reported:
            self._has_reported = True
            os.nice(NICENESS)
            health.report(self._name, health.LOADING)
        try:
            model = self._model.get(live_version_id())
        except ModelError as error:
            health.report(self._name, f"{error} Comments wait unscored; Toxmark keeps trying.")
            return False
        health.report(self._name, device=model.tagger.runtime.description)

        deadline = time.monotonic() + TURN_SECONDS
        while batch := claim_batch(model.version_id, FIRST_BATCH if self._was_idle else None):
            self._was_idle = False
            try:
                predictions = model.tagger.predict(comment.text for comment in batch)
            except Exception:
                logger.exception("Scoring failed on comments %s to %s.", batch[0].id, batch[-1].id)
                release_batch(batch)
            else:
                store_predictions(model.version_id, batch, predictions)
            if time.monotonic() >= deadline:
                return True
        self._was_idle = True
        return live_version_id() != model.version_id
