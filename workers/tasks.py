"""One task per queue. Each does a piece of whatever the database says is unfinished."""

import logging
import time
from collections.abc import Callable
from typing import Any

from celery.signals import task_failure, worker_ready, worker_shutdown

from moderation.comments.search import index_more
from moderation.erasure.erasing import expire_some
from moderation.nudges import Work, nudge
from moderation.queue.alerts import announce_overdue
from moderation.scoring import health
from moderation.team.rules import apply_rules
from moderation.uploads.importing import import_next
from moderation.uploads.removing import remove_more
from moderation.webhooks.sending import deliver_some, trim_log
from workers.celery import app
from workers.presence import keep_reporting, worker_name
from workers.scoring import TURN_SECONDS, ScoringWorker
from workers.training import train_next

logger = logging.getLogger(__name__)
scoring_worker = ScoringWorker()


@app.task(name=Work.IMPORTING.value)
def importing() -> None:
    if _for_a_while(lambda: remove_more() or import_next() or index_more() or expire_some()):
        nudge(Work.IMPORTING)


@app.task(name=Work.SCORING.value)
def scoring() -> None:
    if scoring_worker.score_for_a_while() | _for_a_while(apply_rules):
        nudge(Work.SCORING)


@app.task(name=Work.TRAINING.value)
def training() -> None:
    train_next()


@app.task(name=Work.WEBHOOKS.value)
def webhooks() -> None:
    announce_overdue()
    trim_log()
    if _for_a_while(deliver_some):
        nudge(Work.WEBHOOKS)


def _for_a_while(step: Callable[[], bool]) -> bool:
    """True if there may be more. A task ends soon, so that its worker can be stopped."""
    deadline = time.monotonic() + TURN_SECONDS
    while step():
        if time.monotonic() >= deadline:
            return True
    return False


@worker_ready.connect
def catch_up(**kwargs: Any) -> None:
    for queue in app.amqp.queues.consume_from:
        nudge(Work(queue))
        # A scoring worker reports for itself, because being alive is not being ready.
        if queue != Work.SCORING:
            keep_reporting(queue)


@worker_shutdown.connect
def sign_off(**kwargs: Any) -> None:
    health.sign_off(worker_name())


@task_failure.connect
def log_failure(sender: Any, exception: Exception, **kwargs: Any) -> None:
    logger.error("%s failed; the next sweep tries again.", sender.name, exc_info=exception)
