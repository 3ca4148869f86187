"""A run's life. Each step is a conditional UPDATE, so a run that lost its claim can do nothing."""

from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.accounts.models import User
from moderation.errors import Conflict
from moderation.learning.gate import Verdict
from moderation.learning.models import ModelVersion, Run
from moderation.learning.registry import make_live
from moderation.nudges import Work, nudge

SILENCE = timedelta(seconds=60)


def start_run(kind: str, started_by: User, encoder: str = "") -> Run:
    fail_silent_runs()
    try:
        with transaction.atomic():
            run = Run.objects.create(
                kind=kind,
                encoder=encoder,
                started_by=started_by,
                message="Waiting for the training worker.",
            )
    except IntegrityError as error:
        raise Conflict("A run is already under way. Wait for it to end.") from error
    nudge(Work.TRAINING)
    return run


def claim_run() -> int | None:
    queued = Run.objects.filter(state=Run.State.QUEUED)
    run_id = queued.values_list("pk", flat=True).first()
    # Updating nothing means that another worker took it first.
    claimed = run_id and queued.filter(pk=run_id).update(
        state=Run.State.RUNNING, heartbeat_at=timezone.now(), message="Starting."
    )
    return run_id if claimed else None


def report_progress(run_id: int, progress: float, message: str) -> bool:
    """False if the run is no longer this worker's."""
    changes = {"progress": progress, "message": message, "heartbeat_at": timezone.now()}
    return bool(_running().filter(pk=run_id).update(**changes))


@transaction.atomic
def conclude_run(
    run_id: int, candidate: ModelVersion, rival_id: int, verdict: Verdict, result: dict[str, Any]
) -> None:
    """`rival_id` is the version that the candidate was compared with."""
    run = _running().filter(pk=run_id)
    if not run.select_for_update().exists():
        return
    if verdict.promote and not make_live(candidate, replacing=rival_id):
        verdict = Verdict(False, "Another model was made live during this run, and stays live.")
    state = Run.State.PROMOTED if verdict.promote else Run.State.REJECTED
    _finish(run, state, verdict.reason, candidate=candidate, result=result, progress=1)


def fail_run(run_id: int, message: str) -> None:
    _finish(_running().filter(pk=run_id), Run.State.FAILED, message)


def fail_silent_runs() -> None:
    silent = _running().filter(heartbeat_at__lt=timezone.now() - SILENCE)
    _finish(silent, Run.State.FAILED, "The training worker stopped. The live model is unchanged.")


def _running() -> QuerySet[Run]:
    return Run.objects.filter(state=Run.State.RUNNING)


def _finish(runs: QuerySet[Run], state: Run.State, message: str, **fields: Any) -> None:
    runs.update(state=state, message=message, finished_at=timezone.now(), **fields)
