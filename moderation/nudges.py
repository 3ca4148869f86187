"""Tell workers that the database has work for them.

A nudge carries nothing. Its task does whatever is unfinished, and the scheduler sends every
nudge again each few seconds, so one that is lost or doubled does no harm.
"""

import logging
from enum import StrEnum
from functools import cache

from celery import Celery
from django.db import transaction

SWEEP_SECONDS = 10

logger = logging.getLogger(__name__)


class Work(StrEnum):
    """Each is the name of a Celery queue and of its one task."""

    IMPORTING = "importing"
    SCORING = "scoring"
    TRAINING = "training"
    WEBHOOKS = "webhooks"


def celery_app() -> Celery:
    app = Celery("toxmark", set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    return app


def nudge(work: Work) -> None:
    transaction.on_commit(lambda: _send(work))


@cache
def _sender() -> Celery:
    app = celery_app()
    # Nobody should wait for a broker that is down.
    options = {**app.conf.broker_transport_options, "max_retries": 0, "socket_connect_timeout": 1}
    app.conf.update(CELERY_BROKER_TRANSPORT_OPTIONS=options)
    return app


def _send(work: Work) -> None:
    try:
        _sender().send_task(work.value, queue=work.value, expires=SWEEP_SECONDS, retry=False)
    except Exception as error:  # Each transport has errors of its own.
        logger.warning("The broker is unreachable; %s waits for the next sweep: %s", work, error)
