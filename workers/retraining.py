"""One retraining run: train a candidate, compare it with the live model, and keep the better."""

import logging
import os
import threading
from dataclasses import asdict

from django.db import DatabaseError, connection
from django.db.models import Max

from moderation.learning import runs
from moderation.learning.gate import judge, too_few_reviews
from moderation.learning.models import Run
from moderation.reviews.gold import Gold, split_gold
from moderation.reviews.models import Review
from spans_model import ModelError, Tagger
from spans_model.artefact import Artefact
from spans_model.metrics import SpanQuality, span_quality
from spans_model.training.examples import Example
from workers.model_store import live_version, read_version, save_version

HEARTBEAT_SECONDS = 1
TRAINING_SHARE = 0.85

logger = logging.getLogger(__name__)


class Retraining:
    def __init__(self, run_id: int) -> None:
        self._run_id = run_id
        self._status = (0.0, "Reading the reviews.")
        self._ended = threading.Event()

    def perform(self) -> None:
        heartbeat = threading.Thread(target=self._beat, daemon=True)
        heartbeat.start()
        try:
            self._retrain()
        except ModelError as error:
            runs.fail_run(self._run_id, str(error))
        except Exception as error:
            logger.exception("Run %s failed.", self._run_id)
            runs.fail_run(self._run_id, f"Training failed: {error}. The live model is unchanged.")
        finally:
            self._ended.set()
            heartbeat.join()

    def _retrain(self) -> None:
        last_review = Review.objects.aggregate(last=Max("pk"))["last"] or 0
        training, held_out = split_gold(last_review)
        if shortage := too_few_reviews(training, held_out):
            raise ModelError(shortage)

        rival = live_version()
        live = read_version(rival)
        encoder = Run.objects.get(pk=self._run_id).encoder
        candidate = self._train(encoder or live, training)

        self._status = (TRAINING_SHARE, f"Comparing both models on {len(held_out)} other reviews.")
        live_quality, quality = _quality(live, held_out), _quality(candidate, held_out)
        version = save_version(
            candidate,
            name=f"{'Trained' if encoder else 'Retrained'} on {len(training):,} reviews",
            parent=None if encoder else rival,
            last_review=last_review,
            scores=asdict(quality),
        )
        result = {
            "trained_on": len(training),
            "held_out": len(held_out),
            "live": asdict(live_quality),
            "candidate": asdict(quality),
        }
        runs.conclude_run(self._run_id, version, rival.pk, judge(live_quality, quality), result)

    def _train(self, start: Artefact | str, training: Gold) -> Artefact:
        """`start` is a model to fine-tune, or the name of an encoder."""
        message = f"Training on {len(training):,} reviews."
        self._status = (0.0, message)
        # Importing torch takes seconds, which a run without enough reviews need not wait for.
        from spans_model.training.fine_tuning import fine_tune, train_on_encoder

        def on_progress(step: int, steps: int, loss: float) -> None:
            self._status = (TRAINING_SHARE * step / steps, message)

        examples = [Example(text, (spans,), bool(spans)) for text, spans in training.items()]
        if isinstance(start, str):
            self._status = (0.0, f"Downloading {start}.")
            return train_on_encoder(start, examples, on_progress)
        return fine_tune(start, examples, on_progress)

    def _beat(self) -> None:
        while not self._ended.wait(HEARTBEAT_SECONDS):
            try:
                is_ours = runs.report_progress(self._run_id, *self._status)
            except DatabaseError:
                connection.close()
                continue
            if not is_ours and not self._ended.wait(HEARTBEAT_SECONDS):
                # The run was given up for dead. It can publish nothing, so free the cores.
                os._exit(1)
        connection.close()


def _quality(model: Artefact, gold: Gold) -> SpanQuality:
    """Measured through the runtime that would serve the model."""
    predictions = Tagger(model).predict(gold)
    return span_quality([prediction.spans for prediction in predictions], list(gold.values()))
