from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation.accounts.access import page_for
from moderation.accounts.models import ADMINS
from moderation.api.paging import newest_page
from moderation.audit.models import Action
from moderation.audit.recording import record_change
from moderation.webhooks.models import Delivery, Topic, Webhook
from moderation.webhooks.sending import send_again


class WebhookForm(forms.ModelForm):
    topics = forms.MultipleChoiceField(
        choices=Topic.choices, widget=forms.CheckboxSelectMultiple, label="Send a message when"
    )

    class Meta:
        model = Webhook
        fields = ["url", "topics", "enabled"]


@page_for(ADMINS)
def index(request: HttpRequest) -> HttpResponse:
    form = WebhookForm(request.POST or None, initial={"topics": [Topic.SCORED, Topic.DECIDED]})
    if form.is_valid():
        record_change(request.user, Action.CHANGED_WEBHOOK, form.save(), "added")
        return redirect("webhook", form.instance.pk)
    context = {"form": form, "webhooks": Webhook.objects.order_by("pk")}
    return render(request, "webhooks/index.html", context)


@page_for(ADMINS)
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook, pk=pk)
    if "delete" in request.POST:
        record_change(request.user, Action.CHANGED_WEBHOOK, webhook, "deleted")
        webhook.delete()
        return redirect("webhooks")
    if "retry" in request.POST:
        send_again(webhook.deliveries.exclude(state=Delivery.State.DELIVERED))
        return redirect("webhook", pk)
    form = WebhookForm(request.POST or None, instance=webhook)
    if form.is_valid():
        record_change(
            request.user, Action.CHANGED_WEBHOOK, form.save(), ", ".join(form.changed_data)
        )
        return redirect("webhook", pk)
    context = {"form": form, "webhook": webhook, **newest_page(request, webhook.deliveries.all())}
    return render(request, "webhooks/detail.html", context)
