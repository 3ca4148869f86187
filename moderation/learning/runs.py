"""A run's life. Each step is a conditional UPDATE, so a run that lost its claim can do nothing."""

from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation.accounts.models import User
from moderation.audit.models import Action, record
from moderation.errors import Conflict
from moderation.learning.gate import Verdict
from moderation.learning.models import UNFINISHED, ModelVersion, Run
from moderation.learning.policy import Policy
from moderation.learning.registry import make_live
from moderation.nudges import Work, nudge
from moderation.reviews.gold import last_review_id

SILENCE = timedelta(seconds=60)
UNCHANGED = "The live model is unchanged."


def start_run(**fields: Any) -> Run:
    fail_silent_runs()
    try:
        with transaction.atomic():
            run = Run.objects.create(
                last_review=last_review_id(), message="Waiting for the training worker.", **fields
            )
    except IntegrityError as error:
        raise Conflict("A run is already under way. Wait for it to end, or cancel it.") from error
    if run.started_by:
        record(run.started_by, Action.STARTED_RUN, run=run.pk, kind=run.kind)
    nudge(Work.TRAINING)
    return run


def claim_run() -> int | None:
    queued = Run.objects.filter(state=Run.State.QUEUED)
    run_id = queued.values_list("pk", flat=True).first()
    now = timezone.now()
    # Updating nothing means that another worker took it first.
    claimed = run_id and queued.filter(pk=run_id).update(
        state=Run.State.RUNNING, started_at=now, heartbeat_at=now, message="Starting."
    )
    return run_id if claimed else None


def report_progress(run_id: int, **changes: Any) -> bool:
    """False if the run is no longer this worker's."""
    return bool(_running(run_id).update(heartbeat_at=timezone.now(), **changes))


@transaction.atomic
def conclude_run(
    run_id: int, candidate: ModelVersion, rival_id: int, verdict: Verdict, result: dict[str, Any]
) -> None:
    """`rival_id` is the version that the candidate was compared with."""
    if not _running(run_id).select_for_update().exists():
        return
    if verdict.promote:
        waiting = Run.objects.filter(state=Run.State.AWAITING_APPROVAL)
        _finish(waiting, Run.State.REJECTED, f"Run {run_id} passed before this one was approved.")

    if not verdict.promote:
        state, outcome = Run.State.REJECTED, UNCHANGED
    elif Policy.current().needs_approval:
        state, outcome = Run.State.AWAITING_APPROVAL, "It needs an admin’s approval."
    elif make_live(candidate, replacing=rival_id):
        state, outcome = Run.State.PROMOTED, "The new model went live."
    else:
        state, outcome = Run.State.REJECTED, "But another model was made live during this run."
    message = f"{verdict.reason} {outcome}"
    _finish(_running(run_id), state, message, candidate=candidate, result=result, progress=1)


def cancel_run(run_id: int, by: User | None = None) -> None:
    """Stop a run, or turn down the candidate of one that awaits approval."""
    run = Run.objects.filter(pk=run_id)
    if not _finish(run.filter(UNFINISHED), Run.State.CANCELLED, f"Cancelled. {UNCHANGED}"):
        waiting = run.filter(state=Run.State.AWAITING_APPROVAL)
        if not _finish(waiting, Run.State.REJECTED, f"An admin turned it down. {UNCHANGED}"):
            raise Conflict(f"Run {run_id} has already ended.")
    record(by, Action.CANCELLED_RUN, run=run_id)


def give_up_run(run_id: int, reason: str) -> None:
    """With too few reviews. Nobody asked for an automatic run, so that is no failure of it."""
    _finish(_running(run_id).exclude(trigger=Run.Trigger.MANUAL), Run.State.SKIPPED, reason)
    fail_run(run_id, reason)


def fail_run(run_id: int, message: str) -> None:
    _finish(_running(run_id), Run.State.FAILED, message)


def interrupt_run(run_id: int, cause: str) -> None:
    _interrupt(_running(run_id), cause)


def fail_silent_runs() -> None:
    silent = Run.objects.filter(state=Run.State.RUNNING, heartbeat_at__lt=timezone.now() - SILENCE)
    _interrupt(silent, "The training worker stopped.")


def _interrupt(runs: QuerySet[Run], cause: str) -> None:
    """Only once, or a run that always exhausts the memory would never stop being tried."""
    message = f"{cause} {UNCHANGED}"
    _finish(runs.filter(trigger=Run.Trigger.REPEAT), Run.State.FAILED, message)
    _finish(runs, Run.State.FAILED, f"{message} It is tried once more.", to_repeat=True)


def _running(run_id: int) -> QuerySet[Run]:
    return Run.objects.filter(pk=run_id, state=Run.State.RUNNING)


def _finish(runs: QuerySet[Run], state: Run.State, message: str, **fields: Any) -> bool:
    return bool(runs.update(state=state, message=message, finished_at=timezone.now(), **fields))
