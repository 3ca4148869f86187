from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import ADMINS
from moderation.learning.models import ModelVersion, Run
from moderation.learning.registry import make_live
from moderation.learning.runs import start_run


class RunSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        read_only_fields = [
            "id", "state", "progress", "message", "result", "candidate", "created_at",
            "finished_at",
        ]  # fmt: skip
        fields = ["kind", "encoder", *read_only_fields]


class ModelVersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = ModelVersion
        fields = [
            "id", "name", "live", "parent", "folder", "encoder", "base_checksum", "languages",
            "recipe", "last_review", "scores", "created_at",
        ]  # fmt: skip


class Runs(generics.CreateAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = RunSerializer

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        serializer.instance = start_run(
            started_by=caller(self.request), **serializer.validated_data
        )


class RunDetail(generics.RetrieveAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = RunSerializer
    queryset = Run.objects.all()


class ModelVersions(generics.ListAPIView):
    serializer_class = ModelVersionSerializer
    queryset = ModelVersion.objects.order_by("pk")


class MakeLive(generics.GenericAPIView):
    permission_classes = [api_for(ADMINS)]
    queryset = ModelVersion.objects.all()

    def post(self, request: Request, pk: int) -> Response:
        make_live(self.get_object())
        return Response(ModelVersionSerializer(self.get_object()).data)
