"""One task per queue. Each does a piece of whatever the database says is unfinished."""

from typing import Any

from celery.signals import worker_ready, worker_shutdown

from moderation.nudges import Work, nudge
from moderation.uploads.importing import import_next
from workers.celery import app
from workers.scoring import ScoringWorker
from workers.training import train_next

scoring_worker = ScoringWorker()


@app.task(name=Work.IMPORTING.value)
def importing() -> None:
    if import_next():
        nudge(Work.IMPORTING)


@app.task(name=Work.SCORING.value)
def scoring() -> None:
    if scoring_worker.score_for_a_while():
        nudge(Work.SCORING)


@app.task(name=Work.TRAINING.value)
def training() -> None:
    train_next()


@worker_ready.connect
def catch_up(**kwargs: Any) -> None:
    for queue in app.amqp.queues.consume_from:
        nudge(Work(queue))


@worker_shutdown.connect
def sign_off(**kwargs: Any) -> None:
    scoring_worker.sign_off()
