import json
import shutil
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from spans_model import ModelError

REPORT_SECONDS = 30


class Command(BaseCommand):
    help = "Train a model from public data. Run it again to resume."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("recipe", help="A recipe's name, such as fast, or a TOML file.")
        parser.add_argument("--data", type=Path, required=True, help="The public data's folder.")
        parser.add_argument(
            "--output", type=Path, help="Default: trained/RECIPE in the data folder."
        )
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            dest="changes",
            metavar="KEY=VALUE",
            help="Override an entry of the recipe, as in --set network.crf=false.",
        )

    def handle(
        self, recipe: str, data: Path, output: Path | None, changes: list[str], **options: Any
    ) -> None:
        from spans_model.training.pipeline import Pipeline
        from spans_model.training.recipe import read_recipe

        output = output or settings.DATA_DIR / "trained" / Path(recipe).stem
        work = output / "unfinished-phases"
        self._losses: list[float] = []
        self._report_at = 0.0
        try:
            model = Pipeline(read_recipe(recipe, changes), data, work, self._on_progress).run()
            model.write(output)
        except (ModelError, OSError) as error:
            raise CommandError(error) from error
        except KeyboardInterrupt:
            raise CommandError("Stopped. Run the same command to resume.") from None
        shutil.rmtree(work)
        self.stdout.write(f"Development data: {json.dumps(model.config.training['development'])}")
        self.stdout.write(f"The model is in {output}")

    def _on_progress(self, phase: str, step: int, steps: int, loss: float) -> None:
        self._losses.append(loss)
        if time.monotonic() >= self._report_at or step == steps:
            self.stderr.write(
                f"{phase}: step {step} of {steps}, loss {fmean(self._losses):.3f}", str
            )
            self._losses, self._report_at = [], time.monotonic() + REPORT_SECONDS
