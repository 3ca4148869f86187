from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.accounts.access import api_for
from moderation.accounts.models import LEADS, REVIEWERS
from moderation.api.inputs import IdField
from moderation.audit.models import Action
from moderation.audit.recording import Recorded
from moderation.comments.models import Source
from moderation.team.models import Rule, Team
from moderation.team.rules import preview, record_of


class TeamSerializer(serializers.ModelSerializer):
    class Meta:
        model = Team
        fields = Team.EDITABLE


class RuleSerializer(serializers.ModelSerializer):
    author = serializers.HiddenField(default=serializers.CurrentUserDefault())
    source = serializers.PrimaryKeyRelatedField(  # type: ignore[assignment]
        queryset=Source.objects.all(), pk_field=IdField(), allow_null=True, required=False
    )
    record = serializers.SerializerMethodField()

    class Meta:
        model = Rule
        fields = ["id", "below", "source", "audit_percent", "enabled", "author", "record"]

    def get_record(self, rule: Rule) -> dict[str, int]:
        return record_of(rule)


class TeamDetail(Recorded, generics.RetrieveUpdateAPIView):
    serializer_class = TeamSerializer
    audit_action = Action.CHANGED_SETTINGS

    def get_permissions(self) -> list[Any]:
        return [api_for(REVIEWERS if self.request.method == "GET" else LEADS)()]

    def get_object(self) -> Team:
        return Team.current()


class _RuleView(Recorded):
    permission_classes = [api_for(LEADS)]
    serializer_class = RuleSerializer
    queryset = Rule.objects.all()
    audit_action = Action.CHANGED_RULE


class Rules(_RuleView, generics.ListCreateAPIView):
    pass


class RuleDetail(_RuleView, generics.RetrieveUpdateDestroyAPIView):
    pass


class RulePreview(_RuleView):
    """What a rule would do. Nothing is stored."""

    @extend_schema(responses=dict)
    def post(self, request: Request) -> Response:
        fields = self.get_serializer(data=request.data)
        fields.is_valid(raise_exception=True)
        return Response(preview(Rule(**fields.validated_data)))
