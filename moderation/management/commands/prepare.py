from typing import Any

from django.core.management import BaseCommand

from moderation.accounts.links import needs_setup, setup_path
from moderation.management.migrating import migrate_quietly


class Command(BaseCommand):
    help = "Bring the database up to date and, if there is no admin, print the link that makes one."

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_quietly()
        if needs_setup():
            self.stdout.write(f"Create the admin at this path of your site: {setup_path()}")
