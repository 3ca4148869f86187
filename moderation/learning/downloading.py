"""A model version as a zip file of the folder that `Tagger.load` opens."""

import shutil
import zipfile
from tempfile import TemporaryFile

from django.core.files.storage import default_storage
from django.http import FileResponse
from rest_framework.request import Request

from moderation.accounts.access import api_for
from moderation.accounts.models import ADMINS
from moderation.api.downloads import Download
from moderation.audit.models import Action, record
from moderation.errors import Conflict
from moderation.learning.models import ModelVersion


class DownloadModel(Download):
    """A zip file of the model's folder."""

    permission_classes = [api_for(ADMINS)]
    queryset = ModelVersion.objects.all()

    def get(self, request: Request, pk: int) -> FileResponse:
        version, name = self.get_object(), f"toxmark-model-{pk}"
        if version.pruned:
            raise Conflict(f"The files of version {pk} have been pruned.")
        packed = TemporaryFile()  # noqa: SIM115 (The response closes it.)
        with zipfile.ZipFile(packed, "w") as archive:
            for file in default_storage.listdir(version.folder)[1]:
                with (
                    default_storage.open(f"{version.folder}/{file}") as stored,
                    archive.open(f"{name}/{file}", "w", force_zip64=True) as member,
                ):
                    shutil.copyfileobj(stored, member)
        packed.seek(0)
        record(request.user, Action.DOWNLOADED_MODEL, version=pk)
        return FileResponse(packed, as_attachment=True, filename=f"{name}.zip")
