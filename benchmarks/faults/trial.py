"""One fault in one phase, and the checks after it."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.bench import NO_AUTOMATIC_RUNS
from benchmarks.composed_site import ComposedSite
from benchmarks.faults.client import Client, expect
from benchmarks.faults.damage import FAULTS, Scene
from benchmarks.faults.phases import PHASES
from benchmarks.services import Services
from benchmarks.site import Site

FRAGILE = {
    "DJANGO_SETTINGS_MODULE": "benchmarks.faults.settings",
    "PYTHONPATH": str(Path(__file__).parents[2]),
}


class Rig:
    def __init__(self, site: Site, services: Services | None) -> None:
        self.client, self.services = Client(site), services
        site.wait_until_healthy()
        self.client.call("PATCH", "policy/", json=NO_AUTOMATIC_RUNS | {"second_review_percent": 0})

    def try_fault(self, fault: str, phase: str, seed: int) -> None:
        """Raises unless the site comes through."""
        client, chooser = self.client, random.Random(f"{fault} {phase} {seed}")
        [live] = [version["id"] for version in client.call("GET", "models/") if version["live"]]
        with PHASES[phase](client, chooser):
            FAULTS[fault](Scene(client, self.services, phase, chooser))
        client.wait_for_backlog()
        client.site.wait_until_healthy()
        client.check_everything_is_there_once()

        if phase == "training" and (run := client.call("GET", "runs/")[0])["state"] == "promoted":
            live = run["candidate"]
        reply = client.call("POST", "predict/", json={"texts": ["You absolute idiot."]})
        expect(reply["model"] == live, f"Model {reply['model']} serves, not {live}.")
        expect(reply["results"][0]["spans"], "The model that serves misses a plain insult.")


@contextmanager
def rig(folder: Path, production: bool) -> Iterator[Rig]:
    """`toxmark serve` on SQLite, or the Compose file's processes on PostgreSQL and Redis."""
    with ExitStack() as stack:
        services = stack.enter_context(Services()) if production else None
        site = (
            ComposedSite(folder, FRAGILE | services.environment, scorers=2)
            if services
            else Site(folder, FRAGILE)
        )
        yield Rig(stack.enter_context(site), services)
