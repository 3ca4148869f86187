"""A lead's one action on many comments. It never makes gold, and never overwrites a review."""

from django.db.models import QuerySet

from moderation.accounts.models import User
from moderation.audit.models import Action, record
from moderation.bulk import in_chunks
from moderation.comments.models import Comment
from moderation.errors import TooLarge
from moderation.reviews.reopening import reopen
from moderation.reviews.wholesale import decide_in_bulk

ACTIONS = ("keep", "remove", "reopen")
MOST_COMMENTS = 10_000


def act_in_bulk(lead: User, comments: QuerySet[Comment], action: str, reason: str = "") -> int:
    """How many comments changed."""
    fitting = comments.filter(entry__review__isnull=action != "reopen")
    ids = list(fitting.order_by("pk").values_list("pk", flat=True)[: MOST_COMMENTS + 1])
    if len(ids) > MOST_COMMENTS:
        raise TooLarge(f"One action takes {MOST_COMMENTS:,} comments. Narrow the filters.")
    if action == "reopen":
        changed = sum(reopen(lead, chunk) for chunk in in_chunks(ids))
    else:
        changed = decide_in_bulk(lead, ids, action, reason if action == "remove" else "")
    record(lead, Action.ACTED_IN_BULK, action=action, comments=changed)
    return changed
