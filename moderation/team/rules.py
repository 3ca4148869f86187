"""Keep calm comments by rule. A share still goes to people, to show what the rule lets through."""

from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from moderation.bulk import CHUNK_COMMENTS
from moderation.queue.keys import key_of
from moderation.queue.models import WAITING, QueueEntry, not_leased
from moderation.reviews.models import Decision, Origin, Review
from moderation.reviews.wholesale import decide_free
from moderation.team.models import Rule

EXAMPLES = 5
_REMOVED = Count("pk", filter=Q(decision=Decision.REMOVE))


def apply_rules() -> bool:
    """A chunk for each rule. True if there may be more."""
    return sum(map(_apply, Rule.objects.filter(enabled=True).order_by("pk"))) > 0


def preview(rule: Rule) -> dict[str, Any]:
    """What the rule would do now, and what people decided on such comments before."""
    covered = QueueEntry.objects.filter(WAITING, _covered(rule))
    past = Review.objects.filter(
        origin=Origin.REVIEW, prediction__score__lt=rule.below, prediction__spans=[], checks=None
    ).filter(superseded_by=None, **({"comment__source": rule.source} if rule.source else {}))
    examples = covered.order_by("-priority", "pk").values_list("pk", "priority", "comment__text")
    return {
        "covered": covered.count(),
        "waiting": QueueEntry.objects.filter(WAITING).count(),
        **past.aggregate(reviewed=Count("pk"), removed=_REMOVED),
        "examples": [
            {"comment": pk, "score": score, "text": text} for pk, score, text in examples[:EXAMPLES]
        ],
    }


def record_of(rule: Rule) -> dict[str, int]:
    reviews = Review.objects.filter(rule=rule)
    audits = reviews.filter(origin=Origin.REVIEW, superseded_by=None)
    return {
        "kept": reviews.filter(origin=Origin.RULE).count(),
        **audits.aggregate(audited=Count("pk"), removed=_REMOVED),
    }


def _covered(rule: Rule) -> Q:
    calm = Q(priority__lt=rule.below, kinds=0, needs_person=False)
    return calm & Q(source_key=rule.source_id) if rule.source_id else calm


def _apply(rule: Rule) -> bool:
    covered = QueueEntry.objects.filter(WAITING, _covered(rule), not_leased(timezone.now()))
    found = set(covered.values_list("pk", flat=True)[:CHUNK_COMMENTS])
    if not found:
        return False
    sampled = {pk for pk in found if key_of(str(pk)) % 100 < rule.audit_percent}
    QueueEntry.objects.filter(pk__in=sampled).update(needs_person=True, audit_of=rule)
    reviews = [
        Review(
            comment_id=pk,
            moderator_id=rule.author_id,
            spans=[],
            decision=Decision.KEEP,
            origin=Origin.RULE,
            rule=rule,
        )
        for pk in sorted(found - sampled)
    ]
    decide_free(reviews, _covered(rule))
    return True
