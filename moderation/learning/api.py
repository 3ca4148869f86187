from rest_framework import generics, serializers

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import ADMINS
from moderation.learning.models import ModelVersion, Run
from moderation.learning.runs import start_run


class RunSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        read_only_fields = [
            "id", "state", "progress", "message", "result", "candidate", "created_at",
            "finished_at",
        ]  # fmt: skip
        fields = ["kind", *read_only_fields]


class ModelVersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = ModelVersion
        fields = [
            "id", "name", "live", "parent", "folder", "base_checksum", "recipe", "last_review",
            "scores", "created_at",
        ]  # fmt: skip


class Runs(generics.CreateAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = RunSerializer

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        serializer.instance = start_run(serializer.validated_data["kind"], caller(self.request))


class RunDetail(generics.RetrieveAPIView):
    permission_classes = [api_for(ADMINS)]
    serializer_class = RunSerializer
    queryset = Run.objects.all()


class ModelVersions(generics.ListAPIView):
    serializer_class = ModelVersionSerializer
    queryset = ModelVersion.objects.order_by("pk")
