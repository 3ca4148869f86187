import django_filters as filters
from rest_framework import generics, serializers

from moderation.accounts.access import api_for
from moderation.accounts.models import ADMINS
from moderation.api.paging import NewestFirst
from moderation.audit.models import Action, Event

EVENTS = Event.objects.select_related("actor")


class EventSerializer(serializers.ModelSerializer):
    actor = serializers.CharField(source="actor.username", allow_null=True)

    class Meta:
        model = Event
        fields = ["id", "at", "actor", "action", "comment", "details"]


class EventFilter(filters.FilterSet):
    actor = filters.CharFilter("actor__username", label="Person")
    action = filters.ChoiceFilter(choices=Action.choices, label="Action", empty_label="Any")


class Events(generics.ListAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = EventSerializer
    queryset = EVENTS
    filterset_class = EventFilter
    pagination_class = NewestFirst
