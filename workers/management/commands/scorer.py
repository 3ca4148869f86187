from typing import Any

from django.core.management import BaseCommand

from workers.live_scorer import LiveScorer


class Command(BaseCommand):
    help = "Answer the web server's requests for scores, at TOXMARK_SCORER_ADDRESS."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        with LiveScorer() as scorer:
            scorer.serve_forever()
