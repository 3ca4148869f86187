"""Start a run when the policy says that one is due. The scheduler asks every few seconds."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from moderation.comments.models import Comment
from moderation.errors import Conflict
from moderation.learning.gate import too_few_reviews
from moderation.learning.models import UNFINISHED, Run
from moderation.learning.policy import Policy
from moderation.learning.runs import start_run
from moderation.reviews.gold import gold_reviews, last_review_id, split_gold

# For the machine to recover, or an admin to step in.
PAUSE_BEFORE_REPEAT = timedelta(seconds=20)


def start_due_run() -> None:
    if Run.objects.filter(UNFINISHED).exists():
        return
    if (last := Run.objects.order_by("pk").last()) and last.to_repeat:
        return _repeat(last)
    policy = Policy.current()
    # Self-training retrains too, so it goes first and counts as both.
    for kind, counted in (
        (Run.Kind.SELF_TRAIN, Run.objects.filter(kind=Run.Kind.SELF_TRAIN)),
        (Run.Kind.RETRAIN, Run.objects.exclude(kind=Run.Kind.SELF_TRAIN, state=Run.State.SKIPPED)),
    ):
        if trigger := _trigger(policy, kind, counted.order_by("-pk").first()):
            if reason := _reason_to_skip(kind, counted):
                _record_skip(kind, trigger, reason)
            else:
                with suppress(Conflict):  # Someone pressed the button just now.
                    start_run(kind=kind, trigger=trigger)
                return


def _repeat(run: Run) -> None:
    if run.finished_at and timezone.now() - run.finished_at >= PAUSE_BEFORE_REPEAT:
        same = {name: getattr(run, name) for name in ("kind", "encoder", "pretrain", "seed")}
        with suppress(Conflict):
            start_run(trigger=Run.Trigger.REPEAT, **same)


def _trigger(policy: Policy, kind: Run.Kind, last: Run | None) -> Run.Trigger | None:
    hours = getattr(policy, f"{kind.value}_every_hours")
    if hours and timezone.now() - (last or policy).created_at >= timedelta(hours=hours):
        return Run.Trigger.SCHEDULE
    reviews = getattr(policy, f"{kind.value}_after_reviews")
    new = gold_reviews().filter(pk__gt=last.last_review if last else 0)
    return Run.Trigger.REVIEWS if reviews and new[reviews - 1 :].exists() else None


def _reason_to_skip(kind: Run.Kind, counted: QuerySet[Run]) -> str:
    last = counted.filter(candidate__isnull=False).order_by("-pk").first()
    if last is None:
        return too_few_reviews(*split_gold(last_review_id()))
    if gold_reviews().filter(pk__gt=last.last_review).exists():
        return ""
    if kind == Run.Kind.RETRAIN:
        return f"No review is new since run {last.pk}."
    newest = Comment.objects.order_by("-pk").values_list("received_at", flat=True).first()
    if newest and newest > last.created_at:
        return ""
    return f"No review or comment is new since run {last.pk}."


def _record_skip(kind: Run.Kind, trigger: Run.Trigger, reason: str) -> None:
    Run.objects.create(
        kind=kind,
        trigger=trigger,
        state=Run.State.SKIPPED,
        message=reason,
        last_review=last_review_id(),
        finished_at=timezone.now(),
    )
