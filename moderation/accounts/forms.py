from django import forms
from django.contrib.auth.forms import UserCreationForm

from moderation.accounts.models import REVIEWERS, Role, User


class FirstAdminForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


class PersonForm(forms.ModelForm):
    role = forms.ChoiceField(choices=[choice for choice in Role.choices if choice[0] in REVIEWERS])

    class Meta:
        model = User
        fields = ["username", "role"]
        help_texts = {"username": ""}
