from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import ADMINS
from moderation.audit.models import Action
from moderation.audit.recording import Recorded
from moderation.learning.models import ModelVersion, Run
from moderation.learning.policy import EDITABLE, Policy
from moderation.learning.registry import make_live, roll_back
from moderation.learning.runs import cancel_run, start_run

LISTED_RUNS = 50


class RunSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        read_only_fields = [
            "id", "trigger", "state", "progress", "seconds_left", "message", "log", "losses",
            "result", "candidate", "created_at", "finished_at",
        ]  # fmt: skip
        fields = ["kind", "encoder", "pretrain", "seed", *read_only_fields]


class ModelVersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = ModelVersion
        fields = [
            "id", "name", "live", "parent", "replaced", "pruned", "folder", "encoder",
            "base_checksum", "languages", "recipe", "last_review", "scores", "created_at",
        ]  # fmt: skip


class PolicySerializer(serializers.ModelSerializer):
    class Meta:
        model = Policy
        fields = EDITABLE


class _RunView(generics.GenericAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = RunSerializer
    queryset = Run.objects.all()


class Runs(_RunView, generics.ListCreateAPIView):
    queryset = Run.objects.order_by("-pk")[:LISTED_RUNS]
    pagination_class = None

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        fields = serializer.validated_data
        serializer.instance = start_run(started_by=caller(self.request), **fields)


class RunDetail(_RunView, generics.RetrieveAPIView):
    pass


class CancelRun(_RunView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        cancel_run(self.get_object().pk, caller(request))
        return Response(RunSerializer(self.get_object()).data)


class ModelVersions(generics.ListAPIView):
    serializer_class = ModelVersionSerializer
    queryset = ModelVersion.objects.order_by("pk")
    pagination_class = None


@extend_schema(request=None, responses=ModelVersionSerializer)
class _VersionAction(generics.GenericAPIView):
    permission_classes = [api_for(ADMINS)]
    queryset = ModelVersion.objects.all()

    def live(self) -> Response:
        return Response(ModelVersionSerializer(ModelVersion.objects.get(live=True)).data)


class MakeLive(_VersionAction):
    def post(self, request: Request, pk: int) -> Response:
        make_live(self.get_object(), by=caller(request))
        return self.live()


class RollBack(_VersionAction):
    def post(self, request: Request, pk: int) -> Response:
        roll_back(self.get_object().pk, caller(request))
        return self.live()


class PolicyDetail(Recorded, generics.RetrieveUpdateAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = PolicySerializer
    audit_action = Action.CHANGED_SETTINGS

    def get_object(self) -> Policy:
        return Policy.current()
