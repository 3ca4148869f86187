import os
import shutil
import socket
from argparse import ArgumentParser
from typing import Any

import psutil
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from filelock import FileLock, Timeout

from moderation.accounts.links import needs_setup, setup_path
from moderation.management.migrating import migrate_quietly
from spans_model.folders import cache_folder
from workers.processes import site_commands
from workers.supervisor import Supervisor

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Run the web server, the workers and the scheduler. Ctrl-C stops them all."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            with FileLock(settings.DATA_DIR / "serve.lock", timeout=0):
                self._serve(host, port)
        except Timeout:
            raise CommandError(f"Toxmark is already serving {settings.DATA_DIR}.") from None

    def _serve(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family, backlog=1024)
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on {host}:{port}: {error}. Choose another with --host or --port."
            ) from error
        migrate_quietly()

        name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}"
        self.stdout.write(f"Toxmark is at {address}/ and keeps its data in {settings.DATA_DIR}")
        if needs_setup():
            self.stdout.write(f"Create the admin with this one-time link: {address}{setup_path()}")
        self.stdout.write("Ctrl-C stops it.")
        self.stdout.flush()
        connection.close()

        # The web server inherits the socket, so that requests wait while it starts or restarts.
        commands = site_commands(bind=f"fd://{listener.fileno()}")
        with listener:
            Supervisor(commands, settings.DATA_DIR, _environment(name), listener.fileno()).run()


def _environment(host_name: str) -> dict[str, str]:
    temporary = settings.DATA_DIR / "tmp"
    shutil.rmtree(temporary, ignore_errors=True)
    temporary.mkdir()
    own_addresses = [
        address.address
        for addresses in psutil.net_if_addrs().values()
        for address in addresses
        if address.family == socket.AF_INET
    ]
    return {
        # Relative to the data folder, because a socket's path must fit about 100 bytes.
        "TOXMARK_SCORER_ADDRESS": "scorer.sock",
        **os.environ,
        "TMPDIR": str(temporary),
        "TOXMARK_DATA_DIR": str(settings.DATA_DIR),
        "TOXMARK_CACHE_DIR": str(cache_folder()),
        "TOXMARK_ALLOWED_HOSTS": ",".join(
            [*settings.ALLOWED_HOSTS, host_name, socket.gethostname(), *own_addresses]
        ),
        # Celery warns root about pickled messages, which it is never sent here.
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser",
    }
