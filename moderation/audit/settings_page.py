from django.contrib import messages
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation.audit.models import Action
from moderation.audit.recording import record_change


def settings_page(request: HttpRequest, form: ModelForm, template: str) -> HttpResponse:
    """Show the form, or save it and record which settings changed."""
    if not form.is_valid():
        return render(request, template, {"form": form})
    record_change(request.user, Action.CHANGED_SETTINGS, form.save(), ", ".join(form.changed_data))
    messages.success(request, "Saved.")
    return redirect(request.path)
