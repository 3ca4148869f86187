import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Carry out a claimed run. The training worker calls this."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run_id", type=int)

    def handle(self, *args: Any, run_id: int, **options: Any) -> None:
        # Scoring and reviewing come first.
        os.nice(15)
        from workers.model_store import prune_versions
        from workers.retraining import perform_run

        perform_run(run_id)
        prune_versions()
