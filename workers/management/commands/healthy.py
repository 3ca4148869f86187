from typing import Any

import urllib3
from django.core.management import CommandError
from django.db import DatabaseError

from moderation.errors import Unavailable
from moderation.operations import status
from moderation.scoring.live import score_now
from workers.management.commands import process
from workers.presence import is_on_this_machine


class Command(process.Command):
    help = "Exit with 0 if a process that `toxmark process` started on this machine is working."

    def handle(self, *args: Any, name: str, bind: str, **options: Any) -> None:
        try:
            problem = _problem(name, bind)
        except (DatabaseError, Unavailable, urllib3.exceptions.HTTPError) as error:
            problem = str(error)
        if problem:
            raise CommandError(problem)


def _problem(name: str, bind: str) -> str:
    if name == "web":
        address = bind.replace("0.0.0.0", "127.0.0.1")
        reply = urllib3.request("GET", f"http://{address}/healthz", retries=False, timeout=10)
        return "" if reply.status == 200 else reply.data.decode()
    if name == "scorer":
        score_now([], deadline=10)
        return ""
    own = [each for each in status.workers()[name] if is_on_this_machine(each.worker)]
    return min((each.problem for each in own), default=f"No {name} process has reported lately.")
