"""The live model in one process's memory: loaded once, and again when another goes live."""

import logging
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings

from spans_model import ModelError

if TYPE_CHECKING:
    from spans_model import Tagger

RETRY_SECONDS = 8

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Loaded:
    version_id: int
    tagger: "Tagger"


class LiveModel:
    def __init__(self) -> None:
        self.loaded: Loaded | None = None
        self._lock = threading.Lock()
        self._failure = ""
        self._retry_at = 0.0

    def get(self, live_id: int | None) -> Loaded:
        """`live_id` is what the caller last saw live. It spares a query while nothing changes."""
        with self._lock:
            if self.loaded and self.loaded.version_id == live_id:
                return self.loaded
            if time.monotonic() >= self._retry_at:
                try:
                    self.loaded = self._load()
                    return self.loaded
                except ModelError as error:
                    if str(error) != self._failure:
                        logger.error("%s", error)
                    self._failure, self._retry_at = str(error), time.monotonic() + RETRY_SECONDS
            raise ModelError(self._failure)

    def _load(self) -> Loaded:
        # Imported here, so that workers of the other queues stay small.
        from spans_model import Tagger
        from workers.model_store import live_version, read_last_good_version

        if self.loaded and self.loaded.version_id == live_version().pk:
            return self.loaded
        version, model = read_last_good_version()
        tagger = Tagger(model, settings.SCORING_THREADS)
        logger.info("Loaded model %s (%s).", version.pk, tagger.runtime.description)
        return Loaded(version.pk, tagger)
