"""How a comment is shown to one person."""

from typing import Any

from django import template

from moderation.accounts.models import User
from moderation.comments.models import Comment
from moderation.queue.keys import kind_bits
from moderation.reviews.models import WITH_SPANS

register = template.Library()

WARNED_KINDS = ("threat", "identity_attack")


@register.filter
def warning_for(comment: Comment, user: User) -> str:
    """What the model found in it that this person does not want to meet unprepared."""
    unwanted = dict.fromkeys([*(WARNED_KINDS if user.warn else ()), *user.avoided_kinds])
    found = [kind for kind in unwanted if comment.entry.kinds & kind_bits([kind])]
    return " or ".join(kind.replace("_", " ") for kind in found)


@register.filter
def spans_for(comment: Comment, user: User) -> list[dict[str, Any]]:
    """The reviewer's if someone confirmed them and this person may see that, or the model's."""
    entry = comment.entry
    if entry.review and entry.review.origin in WITH_SPANS and not entry.is_blind_for(user.pk):
        return entry.review.spans
    return entry.prediction.spans if entry.prediction else []


@register.filter
def is_blind_for(comment: Comment, user: User) -> bool:
    return comment.entry.is_blind_for(user.pk)
