"""The Celery app and its schedule."""

import os

from moderation.nudges import SWEEP_SECONDS, Work, celery_app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moderation.settings")
# Django's checks would load every page's code into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = celery_app()
app.set_default()
app.conf.imports = ["workers.tasks"]
app.conf.beat_schedule = {
    work.value: {
        "task": work.value,
        "schedule": SWEEP_SECONDS,
        "options": {"queue": work.value, "expires": SWEEP_SECONDS},
    }
    for work in Work
}
