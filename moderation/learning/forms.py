from collections.abc import Iterator

from django import forms

from moderation.learning.models import Run
from moderation.learning.policy import EDITABLE, SECTIONS, Policy


class RunForm(forms.ModelForm):
    class Meta:
        model = Run
        fields = ["kind", "encoder", "pretrain"]


class PolicyForm(forms.ModelForm):
    class Meta:
        model = Policy
        fields = EDITABLE

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return ((title, [self[name] for name in names]) for title, names in SECTIONS.items())
