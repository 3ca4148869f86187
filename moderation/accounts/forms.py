from django import forms
from django.contrib.auth.forms import UserCreationForm

from moderation.accounts.models import PREFERENCES, Token, User
from moderation.comments.filters import KIND_CHOICES


class FirstAdminForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "role"]
        help_texts = {"username": ""}


class PreferencesForm(forms.ModelForm):
    avoided_kinds = forms.MultipleChoiceField(
        choices=KIND_CHOICES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Do not give me comments in which the model finds",
    )

    class Meta:
        model = User
        fields = PREFERENCES


class TokenForm(forms.ModelForm):
    owner = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label="Acts as",
        empty_label="Choose",
    )

    class Meta:
        model = Token
        fields = ["owner", "name", "calls_per_minute"]
