"""Move model versions between Django's file storage and memory."""

import logging
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from moderation.learning.models import ModelVersion
from moderation.learning.registry import leave_damaged, retire_old_versions
from spans_model import ModelError, artefact, base_encoder
from spans_model.artefact import Artefact
from spans_model.errors import DamagedModel
from spans_model.runtimes import default_model
from spans_model.runtimes.cpu import graph_folder

MOST_STEPS_BACK = 3

logger = logging.getLogger(__name__)


def live_version() -> ModelVersion:
    """On a new site, this installs the first model."""
    live = ModelVersion.objects.filter(live=True)
    if not live.exists():
        _install_first_model()
    return live.get()


def name_of(model: str) -> str:
    return artefact.locate(model).resolve().name[:100]


def save_version(model: Artefact, **fields: Any) -> ModelVersion:
    """The files are stored before the row, so a version that exists is whole."""
    base = model.config.base
    sibling = ModelVersion.objects.filter(base_checksum=base.checksum).first()
    base_folder = (
        sibling.base_folder if sibling else _store(base.fetch(), base_encoder.FILES, "encoders")
    )
    with TemporaryDirectory() as local:
        model.write(Path(local))
        folder = _store(Path(local), artefact.FILES, "models")
    try:
        with transaction.atomic():
            return ModelVersion.objects.create(
                folder=folder,
                base_folder=base_folder,
                base_checksum=base.checksum,
                encoder=base.name,
                languages=model.config.text.languages,
                recipe=model.config.training,
                **fields,
            )
    except IntegrityError:
        _delete(folder, artefact.FILES)
        if not sibling:
            _delete(base_folder, base_encoder.FILES)
        raise


def read_version(version: ModelVersion) -> Artefact:
    """Read a version, and put its base encoder in the cache without asking the hub."""
    try:
        # With both files out of reach, the storage is more likely at fault than the model.
        if sum(default_storage.exists(f"{version.folder}/{name}") for name in artefact.FILES) == 1:
            raise DamagedModel("One of its files is missing.")
        with TemporaryDirectory() as local:
            _retrieve(version.folder, artefact.FILES, Path(local))
            model = Artefact.read(Path(local))
        model.config.base.fetch(lambda to: _retrieve(version.base_folder, base_encoder.FILES, to))
    except (OSError, ModelError) as error:
        kind = DamagedModel if isinstance(error, DamagedModel) else ModelError
        raise kind(f"Cannot read model {version.pk} ({version.folder}): {error}") from error
    return model


def read_last_good_version() -> tuple[ModelVersion, Artefact]:
    """The live one. If its files are damaged, the one before it goes live, or a shipped one."""
    damaged: list[int] = []
    while True:
        version = live_version()
        try:
            return version, read_version(version)
        except DamagedModel as error:
            damaged.append(version.pk)
            if len(damaged) > MOST_STEPS_BACK:  # The storage is at fault, not the models.
                raise
            logger.error("%s Going back to an earlier model.", error)
            leave_damaged(damaged)


def prune_versions() -> None:
    """Delete old versions' weights and graphs. Their rows stay, as predictions refer to them."""
    retire_old_versions()
    if not (retired := list(ModelVersion.objects.filter(pruned=True).exclude(folder=""))):
        return
    # Versions with the same weights share a graph.
    for graph in _graphs_of(retired) - _graphs_of(ModelVersion.objects.filter(pruned=False)):
        shutil.rmtree(graph, ignore_errors=True)
    for version in retired:
        _delete(version.folder, artefact.FILES)
        ModelVersion.objects.filter(pk=version.pk).update(folder="")


def _graphs_of(versions: Iterable[ModelVersion]) -> set[Path]:
    graphs = set()
    for version in versions:
        with suppress(ModelError):  # It is damaged, or an earlier pruning got as far as its files.
            graphs.add(graph_folder(read_version(version)))
    return graphs


def _install_first_model() -> None:
    model = settings.FIRST_MODEL or default_model()
    with suppress(IntegrityError):  # Another process installed it first.
        save_version(Artefact.read(model), name=name_of(model), live=True)


def _store(local: Path, files: Iterable[str], under: str) -> str:
    folder = f"{under}/{uuid.uuid4().hex}"
    for name in files:
        with (local / name).open("rb") as stream:
            default_storage.save(f"{folder}/{name}", File(stream))
    return folder


def _retrieve(folder: str, files: Iterable[str], local: Path) -> None:
    for name in files:
        with default_storage.open(f"{folder}/{name}") as source, (local / name).open("wb") as copy:
            shutil.copyfileobj(source, copy)


def _delete(folder: str, files: Iterable[str]) -> None:
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)
