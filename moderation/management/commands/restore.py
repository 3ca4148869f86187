from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management import BaseCommand, CommandError

from moderation.management.migrating import migrate_quietly
from moderation.operations.backup import BackupError, restore


class Command(BaseCommand):
    help = "Fill an empty site from a backup, on SQLite or PostgreSQL."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except (BadZipFile, KeyError) as error:
            raise CommandError(f"{file} is not a whole Toxmark backup.") from error
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
        migrate_quietly()
        self.stdout.write("Restored. Start the site with `toxmark serve`.")
