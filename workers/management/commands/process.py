import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from workers.processes import site_commands


class Command(BaseCommand):
    help = "Become one of the processes that `serve` runs. Run `toxmark prepare` first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=list(site_commands("")))
        parser.add_argument("--bind", default="127.0.0.1:8000", help="For the web server.")

    def handle(self, *args: Any, name: str, bind: str, **options: Any) -> None:
        command = site_commands(bind)[name]
        os.execv(command[0], command)
