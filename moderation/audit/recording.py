"""Record the changes that DRF's generic views make."""

from typing import Any

from django.db import transaction
from django.db.models import Model
from rest_framework.generics import GenericAPIView
from rest_framework.serializers import BaseSerializer

from moderation.audit.models import Action, record


def record_change(actor: Any, action: Action, instance: Model, how: str, **details: Any) -> None:
    record(actor, action, **{str(instance._meta.model_name): instance.pk}, change=how, **details)


class Recorded(GenericAPIView):
    audit_action: Action

    @transaction.atomic
    def perform_create(self, serializer: BaseSerializer) -> None:
        record_change(self.request.user, self.audit_action, serializer.save(), "added")

    @transaction.atomic
    def perform_update(self, serializer: BaseSerializer) -> None:
        fields = ", ".join(serializer.validated_data)
        record_change(self.request.user, self.audit_action, serializer.save(), fields)

    @transaction.atomic
    def perform_destroy(self, instance: Model) -> None:
        record_change(self.request.user, self.audit_action, instance, "deleted")
        instance.delete()
