from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation.accounts.access import caller, page_for
from moderation.accounts.models import LEADS
from moderation.audit.models import Action
from moderation.audit.recording import record_change
from moderation.audit.settings_page import settings_page
from moderation.nudges import Work, nudge
from moderation.team.models import HIGHEST_RULE_SCORE, Rule, Team
from moderation.team.rules import preview, record_of


class TeamForm(forms.ModelForm):
    class Meta:
        model = Team
        fields = Team.EDITABLE
        widgets = {"reasons": forms.Textarea({"rows": 6})}


class RuleForm(forms.ModelForm):
    class Meta:
        model = Rule
        fields = ["below", "source", "audit_percent"]
        widgets = {"below": forms.NumberInput({"min": 0, "max": HIGHEST_RULE_SCORE, "step": "any"})}


@page_for(LEADS)
def settings(request: HttpRequest) -> HttpResponse:
    form = TeamForm(request.POST or None, instance=Team.current())
    return settings_page(request, form, "team/settings.html")


@page_for(LEADS)
def rules(request: HttpRequest) -> HttpResponse:
    form = RuleForm(request.POST or None, instance=Rule(author=caller(request), enabled=True))
    form.fields["source"].empty_label = "Any"  # type: ignore[attr-defined]
    if form.is_valid() and "start" in request.POST:
        record_change(request.user, Action.CHANGED_RULE, form.save(), "added")
        nudge(Work.SCORING)
        return redirect("rules")
    context = {
        "form": form,
        "preview": form.is_valid() and preview(form.instance),
        "rules": [(rule, record_of(rule)) for rule in Rule.objects.order_by("pk")],
    }
    return render(request, "team/rules.html", context)


@page_for(LEADS)
@require_POST
def change_rule(request: HttpRequest, pk: int) -> HttpResponse:
    rule, change = get_object_or_404(Rule, pk=pk), request.POST.get("change", "")
    if change in ("on", "off", "deleted"):
        record_change(request.user, Action.CHANGED_RULE, rule, change)
        rule.enabled = change == "on"
        rule.delete() if change == "deleted" else rule.save()
    return redirect("rules")
