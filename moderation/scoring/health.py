"""Whether anything is there to score comments."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.nudges import Work
from moderation.scoring.models import Heartbeat

SILENCE = timedelta(seconds=60)
SCHEDULER = "scheduler"
LOADING = "The model is loading. The first time, this includes a download."
NO_WORKER = "No scoring worker is running. Start one with `toxmark serve`."


def report(worker: str, problem: str = "", queue: str = Work.SCORING, device: str = "") -> None:
    Heartbeat.objects.bulk_create(
        [
            Heartbeat(
                worker=worker, seen_at=timezone.now(), problem=problem, queue=queue, device=device
            )
        ],
        update_conflicts=True,
        unique_fields=["worker"],
        update_fields=["seen_at", "problem", "device"],
    )


def sign_off(worker: str) -> None:
    """Along with any that were killed long ago."""
    long_gone = Q(seen_at__lt=timezone.now() - SILENCE)
    Heartbeat.objects.filter(Q(worker__startswith=f"{worker}:") | long_gone).delete()


def heard_lately() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENCE)


def scoring_problem() -> str:
    """Why nothing is being scored, or "" if a worker is ready."""
    problems = heard_lately().filter(queue=Work.SCORING).values_list("problem", flat=True)
    return min(problems, key=lambda problem: (bool(problem), problem == LOADING), default=NO_WORKER)
