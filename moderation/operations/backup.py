"""A whole site as one zip file, which any later release can restore to either database."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import DateField, JSONField, UUIDField

from moderation.bulk import insert_rows
from moderation.models import ModelVersion, Upload, User

FORMAT = 1
MANIFEST = "toxmark.json"
# The rest hold sessions, and what Django makes anew.
APPS = ("moderation", "knox", "account", "mfa", "socialaccount")
CHUNK_ROWS = 1_000
_NOT_STORED_AS_IN_JSON = (DateField, JSONField, UUIDField)


class BackupError(Exception):
    pass


def back_up(file: Path) -> None:
    """Safe while the site runs: it reads the database as it was at one moment."""
    executor = MigrationExecutor(connection)
    migrations = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(migrations):
        raise BackupError("The database is not up to date. Run `toxmark migrate` first.")
    partial = file.with_name(f"{file.name}.partial")
    partial.touch(0o600)
    try:
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive, _one_moment():
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "migrations": migrations}))
            for name in _stored_files():
                with (
                    default_storage.open(name) as stored,
                    _member(archive, f"files/{name}") as copy,
                ):
                    shutil.copyfileobj(stored, copy)
            for model in _models(executor, migrations):
                with _member(archive, _table(model)) as table:
                    for row in model.objects.order_by("pk").values().iterator(CHUNK_ROWS):
                        table.write(json.dumps(row, default=str).encode() + b"\n")
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def restore(file: Path) -> None:
    """Into an empty database, which is built as it was then and afterwards brought up to date."""
    with ZipFile(file) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        migrations = [tuple(each) for each in manifest["migrations"]]
        executor = MigrationExecutor(connection)
        if manifest["format"] != FORMAT or not set(migrations) <= set(executor.loader.graph.nodes):
            raise BackupError("A later release made this backup. Upgrade Toxmark first.")
        if damaged := archive.testzip():
            raise BackupError(f"The backup is damaged at {damaged}.")
        _check_empty()
        executor.migrate(migrations)

        for member in archive.namelist():
            if (name := member.removeprefix("files/")) != member:
                default_storage.delete(name)
                with archive.open(member) as stored:
                    default_storage.save(name, File(stored))
        models = _models(MigrationExecutor(connection), migrations)
        with transaction.atomic():
            for model in models:
                _load(archive, model)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                connection.cursor().execute(statement)


def _check_empty() -> None:
    tables = connection.introspection.table_names()
    if any(m._meta.db_table in tables and m.objects.exists() for m in (User, ModelVersion)):
        raise BackupError("This site is in use. Restore to an empty data folder and database.")


@contextmanager
def _one_moment() -> Iterator[None]:
    # Not `atomic`, which on SQLite would keep every writer waiting.
    is_sqlite = connection.vendor == "sqlite"
    connection.cursor().execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
    try:
        yield
    finally:
        connection.cursor().execute("ROLLBACK")


def _stored_files() -> list[str]:
    names = {name for pair in Upload.objects.values_list("file", "report") for name in pair}
    kept = ModelVersion.objects.filter(pruned=False).values_list("folder", "base_folder")
    for folder in {folder for pair in kept for folder in pair}:
        names |= {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
    return sorted(names - {""})


def _models(executor: MigrationExecutor, migrations: list[Any]) -> list[Any]:
    models = executor.loader.project_state(migrations).apps.get_models()
    return [model for model in models if model._meta.app_label in APPS]


def _load(archive: ZipFile, model: Any) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    converted = {name: f for name, f in fields.items() if isinstance(f, _NOT_STORED_AS_IN_JSON)}
    database = connections[DEFAULT_DB_ALIAS]  # `connection` would be looked up for every value.

    def values(line: bytes) -> list[Any]:
        row = json.loads(line)
        for name, field in converted.items():
            row[name] = field.get_db_prep_save(row[name], database)
        return [row[name] for name in fields]

    with archive.open(_table(model)) as table:
        while rows := list(map(values, islice(table, CHUNK_ROWS))):
            insert_rows(model, list(fields), rows)


def _member(archive: ZipFile, name: str) -> Any:
    return archive.open(name, "w", force_zip64=True)


def _table(model: Any) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"
