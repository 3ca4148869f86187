"""Whether anything is there to score comments."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from moderation.scoring.models import Heartbeat

SILENCE = timedelta(seconds=60)
LONGEST_DOWNLOAD = timedelta(minutes=15)
LOADING = "The model is loading. The first time, this includes a download."
NO_WORKER = "No scoring worker is running. Start one with `toxmark serve`."


def report(worker: str, problem: str = "") -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(worker=worker, seen_at=timezone.now(), problem=problem)],
        update_conflicts=True,
        unique_fields=["worker"],
        update_fields=["seen_at", "problem"],
    )


def sign_off(worker: str) -> None:
    Heartbeat.objects.filter(worker=worker).delete()


def scoring_problem() -> str:
    """Why nothing is being scored, or "" if a worker is ready."""
    now = timezone.now()
    is_loading = Q(problem=LOADING, seen_at__gt=now - LONGEST_DOWNLOAD)
    recent = Heartbeat.objects.filter(Q(seen_at__gt=now - SILENCE) | is_loading)
    problems = recent.values_list("problem", flat=True)
    return min(problems, key=lambda problem: (bool(problem), problem == LOADING), default=NO_WORKER)
