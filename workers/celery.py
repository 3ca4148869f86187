"""The Celery app and its schedule."""

import os

from moderation.nudges import SWEEP_SECONDS, Work, celery_app

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moderation.settings")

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
