"""The command line of each process that makes up a site."""

import sys

from moderation.nudges import Work
from moderation.scoring.health import SCHEDULER

_PYTHON = [sys.executable, "-m"]
_CELERY = [*_PYTHON, "celery", "--quiet", "--app", "workers.celery"]


def site_commands(bind: str) -> dict[str, list[str]]:
    return {
        "web": [
            *_PYTHON, "gunicorn", "moderation.wsgi", "--bind", bind,
            "--config", "python:workers.web_server",
        ],
        "scorer": [*_PYTHON, "django", "scorer"],
        SCHEDULER: [*_CELERY, "beat", "--scheduler", "celery.beat:Scheduler"],
        **{work.value: _worker(work) for work in Work},
    }  # fmt: skip


def _worker(work: Work) -> list[str]:
    # The solo pool does not fork, which CUDA would not survive.
    return [
        *_CELERY, "worker", "--queues", work.value, "--hostname", f"{work}@%h", "--pool", "solo",
        "--without-gossip", "--without-mingle", "--without-heartbeat",
    ]  # fmt: skip
