"""A scratch PostgreSQL and Redis on loopback. As a command, it runs another one beside them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

import psutil
import psycopg
import redis

from benchmarks.site import free_port, kill_all, wait_for


class Server:
    def __init__(self, command: list[str], ask: Callable[[], object], user: str | None) -> None:
        self._command, self._ask, self._user = command, ask, user
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Unless it is running. Returns once it answers."""
        wait_for(self._is_up, pause=0.2)

    def stop(self, how: signal.Signals) -> None:
        assert self._process
        if how == signal.SIGKILL:
            kill_all(self.processes())
        else:
            self._process.send_signal(how)
        self._process.wait()

    def processes(self) -> list[psutil.Process]:
        if not self._process or self._process.poll() is not None:
            return []
        main = psutil.Process(self._process.pid)
        return [main, *main.children(recursive=True)]

    def _is_up(self) -> bool:
        if not self.processes():
            quiet = subprocess.DEVNULL
            self._process = subprocess.Popen(
                self._command, stdout=quiet, stderr=quiet, cwd="/", user=self._user
            )
        with suppress(psycopg.OperationalError, redis.ConnectionError, socket.timeout):
            self._ask()
            return True
        return False


class Services:
    def __enter__(self) -> Self:
        self._folder = mkdtemp(prefix="toxmark-services-")
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        if user:
            shutil.chown(self._folder, user)
        cluster = ["-D", f"{self._folder}/postgres"]
        create = [_program("initdb"), *cluster, "-U", "postgres", "-E", "UTF8", "--no-locale"]
        subprocess.run(create, check=True, capture_output=True, cwd="/", user=user)

        database_port, broker_port = free_port(), free_port()
        database = f"postgres://postgres@127.0.0.1:{database_port}/postgres"
        broker = f"redis://127.0.0.1:{broker_port}/0"
        self.environment = {"DATABASE_URL": database, "REDIS_URL": broker}
        self.postgres = Server(
            [_program("postgres"), *cluster, "-h", "127.0.0.1", "-p", database_port, "-k", ""],
            lambda: psycopg.connect(database).close(),
            user,
        )
        self.redis = Server(
            [_program("redis-server"), "--bind", "127.0.0.1", "--port", broker_port, "--save", ""],
            redis.Redis.from_url(broker).ping,
            user,
        )
        self.postgres.start()
        self.redis.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.postgres.stop(signal.SIGQUIT)
        self.redis.stop(signal.SIGTERM)
        shutil.rmtree(self._folder)


def _program(name: str) -> str:
    # Debian keeps PostgreSQL's server programs off the path.
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if not (found := shutil.which(name, path=os.pathsep.join(folders))):
        sys.exit(f"{name} is not installed.")
    return found


if __name__ == "__main__":
    with Services() as services:
        named = {f"TEST_{name}": url for name, url in services.environment.items()}
        status = subprocess.call(sys.argv[1:], env=os.environ | named)
    sys.exit(status)
