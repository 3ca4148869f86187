"""Which model is live, and which ones are no longer worth their files."""

from collections.abc import Sequence

from django.db import transaction

from moderation.accounts.models import User
from moderation.audit.models import Action, record
from moderation.errors import Conflict
from moderation.learning.models import ModelVersion, Run
from moderation.learning.policy import Policy
from moderation.nudges import Work, nudge
from moderation.prepared import Prepared

NEWEST_KEPT = 5
_LIVE = Prepared(ModelVersion.objects.filter(live=True))


def live_version_id() -> int | None:
    """None until a worker has installed the first model."""
    return live.pk if (live := _LIVE.first()) else None


@transaction.atomic
def make_live(version: ModelVersion, replacing: int | None = None, by: User | None = None) -> bool:
    """False, with nothing changed, if `replacing` is given and is no longer the live version."""
    live = _lock()
    if replacing and (live and live.pk) != replacing:
        return False
    if live != version:
        _switch(version, replaced=live)
        approved = Run.objects.filter(candidate=version, state=Run.State.AWAITING_APPROVAL)
        approved.update(state=Run.State.PROMOTED, message="An admin approved the new model.")
        record(by, Action.MADE_LIVE, version=version.pk)
    return True


@transaction.atomic
def roll_back(from_id: int, by: User | None = None) -> ModelVersion:
    """Naming the version to leave makes a double click go back one step, not two."""
    live = _lock()
    if live is None or live.pk != from_id:
        raise Conflict(f"Version {from_id} is not live.")
    if live.replaced is None:
        raise Conflict("No model was live before this one.")
    _switch(live.replaced)
    # Or the next automatic run would put much the same model back.
    Policy.objects.filter(pk=Policy.current().pk).update(needs_approval=True)
    record(by, Action.ROLLED_BACK, version=live.replaced.pk)
    return live.replaced


@transaction.atomic
def leave_damaged(version_ids: Sequence[int]) -> None:
    """With no earlier version, none is live, and a worker installs a shipped model again."""
    live = _lock()
    if live and live.pk in version_ids:
        ModelVersion.objects.filter(live=True).update(live=False)
        if live.replaced and live.replaced.pk not in version_ids and not live.replaced.pruned:
            _switch(live.replaced)
        record(None, Action.ROLLED_BACK, damaged=live.pk)


@transaction.atomic
def retire_old_versions() -> None:
    """Mark the versions whose files may go. One that was registered or shipped never is."""
    live = _lock()
    trained_here = ModelVersion.objects.filter(last_review__isnull=False, pruned=False)
    kept = [*trained_here.order_by("-pk").values_list("pk", flat=True)[:NEWEST_KEPT]]
    kept += trained_here.filter(run__state=Run.State.AWAITING_APPROVAL).values_list("pk", flat=True)
    kept += [live.pk, live.replaced_id or 0] if live else []
    trained_here.exclude(pk__in=kept).update(pruned=True)


def _lock() -> ModelVersion | None:
    """The live version. Locking the oldest makes two changes take turns, whichever is live."""
    ModelVersion.objects.select_for_update(no_key=True).order_by("pk").first()
    return _LIVE.first()


def _switch(version: ModelVersion, **fields: ModelVersion | None) -> None:
    ModelVersion.objects.filter(live=True).update(live=False)
    if not ModelVersion.objects.filter(pk=version.pk, pruned=False).update(live=True, **fields):
        raise Conflict(f"The files of version {version.pk} have been pruned.")
    nudge(Work.SCORING)
