from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from moderation.learning.registry import make_live
from moderation.management.migrating import migrate_quietly
from spans_model import ModelError


class Command(BaseCommand):
    help = "Add a trained model to the site's versions."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", help="A shipped model's name, or a folder.")
        parser.add_argument("--live", action="store_true", help="Also make it the live model.")

    def handle(self, *args: Any, model: str, live: bool, **options: Any) -> None:
        from spans_model import Tagger
        from spans_model.artefact import Artefact
        from workers.model_store import name_of, save_version

        migrate_quietly()
        try:
            artefact = Artefact.read(model)
            # A model that cannot score here must not get the chance to go live.
            Tagger(artefact).predict(["A trial."])
            version = save_version(artefact, name=name_of(model))
        except (ModelError, OSError) as error:
            raise CommandError(error) from error
        if live:
            make_live(version)
        state = "It is live." if live else "An admin can make it live on the Models page."
        self.stdout.write(f"Registered as version {version.pk}. {state}")
