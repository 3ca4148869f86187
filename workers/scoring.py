"""Score the backlog with the live model."""

import logging
import os
import time

from moderation.learning.registry import live_version_id
from moderation.nudges import Work
from moderation.scoring import health
from moderation.scoring.backlog import claim_batch, release_batch, store_predictions
from spans_model import ModelError
from workers.live_model import LiveModel, Loaded
from workers.presence import Presence

# A task ends this often, so that the worker can be stopped and notices a new model.
TURN_SECONDS = 2
# A backlog takes every core. Pages, imports and callers who wait go first, and training last.
NICENESS = 7
# Small, so that someone who has just uploaded a file has something to review at once.
FIRST_BATCH = 16

logger = logging.getLogger(__name__)


class ScoringWorker:
    def __init__(self) -> None:
        self._presence = Presence(Work.SCORING, health.LOADING)
        self._model = LiveModel()
        self._was_idle = True

    def start(self) -> None:
        self._presence.start()
        os.nice(NICENESS)
        self._live_model()

    def score_for_a_while(self) -> bool:
        """True if there may be more to score."""
        if (model := self._live_model()) is None:
            return False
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

    def _live_model(self) -> Loaded | None:
        try:
            model = self._model.get(live_version_id())
        except ModelError as error:
            self._presence.update(f"{error} Comments wait unscored; Toxmark keeps trying.")
            return None
        self._presence.update(device=model.tagger.runtime.description)
        return model
