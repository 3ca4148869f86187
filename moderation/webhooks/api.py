from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.accounts.access import api_for
from moderation.accounts.models import ADMINS
from moderation.api.paging import NewestFirst
from moderation.audit.models import Action
from moderation.audit.recording import Recorded
from moderation.webhooks.models import Delivery, Topic, Webhook
from moderation.webhooks.sending import send_again


class WebhookSerializer(serializers.ModelSerializer):
    topics = serializers.ListField(
        child=serializers.ChoiceField(Topic.choices),
        min_length=1,
        max_length=len(Topic),
        default=[Topic.SCORED.value, Topic.DECIDED.value],
    )

    class Meta:
        model = Webhook
        read_only_fields = ["id", "secret"]
        fields = ["url", "topics", "enabled", *read_only_fields]


class DeliverySerializer(serializers.ModelSerializer):
    class Meta:
        model = Delivery
        fields = ["id", "topic", "data", "state", "attempts", "outcome", "due_at", "created_at"]


class _WebhookView(Recorded):
    permission_classes = [api_for(ADMINS)]
    serializer_class = WebhookSerializer
    queryset = Webhook.objects.all()
    audit_action = Action.CHANGED_WEBHOOK


class Webhooks(_WebhookView, generics.ListCreateAPIView):
    pass


class WebhookDetail(_WebhookView, generics.RetrieveUpdateDestroyAPIView):
    pass


class Retry(_WebhookView):
    """Send every undelivered message again, now."""

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        send_again(self.get_object().deliveries.exclude(state=Delivery.State.DELIVERED))
        return Response(status=204)


class Deliveries(generics.ListAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = DeliverySerializer
    pagination_class = NewestFirst
    queryset = Delivery.objects.none()

    def get_queryset(self) -> QuerySet[Delivery]:
        return generics.get_object_or_404(Webhook, pk=self.kwargs["pk"]).deliveries.all()
