"""Which comments: one set of filters for the list page, the API, bulk actions and exports."""

from datetime import date, datetime, time
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from moderation.accounts.models import User
from moderation.api.inputs import LARGEST_ID
from moderation.comments.models import WHEN, Comment
from moderation.comments.search import containing
from moderation.queue.keys import key_of, kind_bits
from moderation.queue.models import ESCALATED, QueueEntry, State
from moderation.uploads.models import Match
from spans_model.spans import KINDS

Comments = QuerySet[Comment]
# Naming the entry makes the join an inner one, which can start from that narrow table.
_HAS_ENTRY = Q(entry__isnull=False)
_UNDECIDED = _HAS_ENTRY & Q(entry__review=None, entry__escalated_at=None)
_STATES = {
    State.UNSCORED: _UNDECIDED & Q(entry__prediction=None),
    State.WAITING: _UNDECIDED & ~Q(entry__prediction=None),
    State.ESCALATED: Q(pk__in=QueueEntry.objects.filter(ESCALATED).values("pk")),
    State.KEPT: Q(entry__review__decision="keep", entry__disputed=False),
    State.REMOVED: Q(entry__review__decision="remove", entry__disputed=False),
    State.DISPUTED: Q(entry__disputed=True),
    "decided": Q(entry__review__isnull=False),
}
KIND_CHOICES = [(kind, kind.replace("_", " ").capitalize()) for kind in KINDS]


def written_by(author: str) -> Q:
    # All of it is about the entry, so that the search reads that narrow table.
    theirs = Comment.objects.filter(pk=OuterRef("entry__pk"), author=author)
    return Q(Exists(theirs), entry__author_key=key_of(author))


class IdFilter(filters.NumberFilter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=1, max_value=LARGEST_ID, **options)


def _score(label: str, lookup: str) -> filters.NumberFilter:
    return filters.NumberFilter("entry__priority", lookup, label=label, min_value=0, max_value=1)


def _day(label: str) -> filters.DateFilter:
    widget = forms.DateInput({"type": "date"})
    return filters.DateFilter(method="by_day", label=label, widget=widget)


class CommentFilter(filters.FilterSet):
    q = filters.CharFilter(method="by_words", label="Search", max_length=500)
    state = filters.ChoiceFilter(
        method="by_state", label="State", choices=[*State.choices, ("decided", "Decided")]
    )
    kind = filters.ChoiceFilter(method="by_kind", label="Kind", choices=KIND_CHOICES)
    upload = IdFilter(method="by_upload", label="Upload")
    source = IdFilter("entry__source_key", label="Source")
    moderator = filters.CharFilter(method="by_moderator", label="Moderator")
    corrected = filters.BooleanFilter(method="by_correction", label="Model was corrected")
    min_score = _score("Lowest score", "gte")
    max_score = _score("Highest score", "lte")
    since = _day("From")
    until = _day("To")
    author = filters.CharFilter(method="by_author", label="Author")
    outside_id = filters.CharFilter(label="Outside id")

    def by_words(self, comments: Comments, name: str, query: str) -> Comments:
        return comments.filter(containing(query))

    def by_state(self, comments: Comments, name: str, state: str) -> Comments:
        return comments.filter(_STATES[state])

    def by_kind(self, comments: Comments, name: str, kind: str) -> Comments:
        """As marked by the reviewer if there was one, or else by the model."""
        predicted = Q(GreaterThan(F("entry__kinds").bitand(kind_bits([kind])), 0))
        reviewed = Q(entry__review__model_f1__isnull=False)
        marked = Q(entry__review__spans__icontains=f'"{kind}"')
        # It changes no result, but rules out most entries before any join.
        possible = predicted | Q(entry__review__isnull=False)
        return comments.filter(_HAS_ENTRY, possible, marked | (predicted & ~reviewed))

    def by_upload(self, comments: Comments, name: str, upload: int) -> Comments:
        matched = Match.objects.filter(upload=upload).values("comment")
        own = Q(upload=upload)
        return comments.filter(own | Q(pk__in=matched) if matched.exists() else own)

    def by_moderator(self, comments: Comments, name: str, username: str) -> Comments:
        # Adding 0 hides the index, through which SQLite would visit all their reviews for one page.
        by = comments.alias(by=F("entry__review__moderator") + 0)
        person = User.objects.filter(username=username).first()
        return by.filter(entry__review__isnull=False, by=person.pk) if person else comments.none()

    def by_correction(self, comments: Comments, name: str, corrected: bool) -> Comments:
        return comments.filter(**{f"entry__review__model_f1{'__lt' if corrected else ''}": 1})

    def by_day(self, comments: Comments, name: str, day: date) -> Comments:
        lookup, clock = ("gte", time.min) if name == "since" else ("lte", time.max)
        edge = timezone.make_aware(datetime.combine(day, clock))
        return comments.alias(when=WHEN).filter(**{f"when__{lookup}": edge})

    def by_author(self, comments: Comments, name: str, author: str) -> Comments:
        return comments.filter(written_by(author))
