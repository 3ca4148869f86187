"""One task per queue. Each does a piece of whatever the database says is unfinished."""

import logging
import time
from collections.abc import Callable
from typing import Any

from celery.signals import beat_init, task_failure, worker_ready, worker_shutdown

from moderation.comments.search import index_more
from moderation.dashboard.tallies import store_next_tally
from moderation.erasure.erasing import expire_some
from moderation.nudges import Work, nudge
from moderation.queue.alerts import announce_overdue
from moderation.scoring import health
from moderation.team.rules import apply_rules
from moderation.uploads.importing import import_next
from moderation.uploads.removing import remove_more
from moderation.webhooks.sending import deliver_some, trim_log
from workers.celery import app
from workers.presence import Presence, worker_name
from workers.scoring import TURN_SECONDS, ScoringWorker
from workers.training import train_next

logger = logging.getLogger(__name__)
scoring_worker = ScoringWorker()


@app.task(name=Work.IMPORTING.value)
def importing() -> None:
    # A day is tallied before any of its reviews can expire.
    steps = (remove_more, import_next, index_more, store_next_tally, expire_some)
    if _for_a_while(lambda: any(step() for step in steps)):
        nudge(Work.IMPORTING)


@app.task(name=Work.SCORING.value)
def scoring() -> None:
    if scoring_worker.score_for_a_while() | _for_a_while(apply_rules):
        # One for this worker and one for another, so that soon all of them have joined in.
        nudge(Work.SCORING)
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
        (scoring_worker if queue == Work.SCORING else Presence(queue)).start()


@beat_init.connect
def report_scheduler(**kwargs: Any) -> None:
    Presence(health.SCHEDULER).start()


@worker_shutdown.connect
def sign_off(**kwargs: Any) -> None:
    health.sign_off(worker_name())


@task_failure.connect
def log_failure(sender: Any, exception: Exception, **kwargs: Any) -> None:
    logger.error("%s failed; the next sweep tries again.", sender.name, exc_info=exception)
