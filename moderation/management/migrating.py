from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError
from filelock import FileLock


def migrate_quietly() -> None:
    """Bring the database up to date, so that any command can be the first one run."""
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        raise CommandError(f"Cannot use the database: {error}") from error
