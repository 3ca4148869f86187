"""A real `toxmark serve`, driven over HTTP. The benchmarks and the tests both use it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import requests

TOXMARK = Path(os.environ.get("TEST_TOXMARK") or Path(sys.executable).with_name("toxmark"))
T = TypeVar("T")


def wait_for(probe: Callable[[], T | None], seconds: float = 120, pause: float = 0.05) -> T:
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} seconds.")
        time.sleep(pause)
    return result


def wait_for_page(url: str) -> None:
    def answers() -> bool:
        with suppress(requests.ConnectionError, requests.Timeout):
            return requests.get(url, timeout=60).ok
        return False

    wait_for(answers, 600, pause=0.2)


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def kill_all(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


class Site:
    def __init__(self, folder: Path, environment: Mapping[str, str] | None = None) -> None:
        self.data, self.log = folder / "data", folder / "serve.log"
        # Never the operator's own database or broker, unless the caller names them.
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "moderation.settings",
            "DATABASE_URL": "",
            "REDIS_URL": "",
            "TOXMARK_DATA_DIR": str(self.data),
            **(environment or {}),
        }
        self.http = requests.Session()

    def __enter__(self) -> Self:
        self.key = self.token("robot", "admin")
        self.http.headers["Authorization"] = f"Token {self.key}"
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()

    def start(self) -> None:
        with self.log.open("a") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                [TOXMARK, "serve", "--port", "0"], env=self.environment, stdout=log, stderr=log
            )
        self.url = self.printed(r"Toxmark is at (\S+)/")

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    def kill(self) -> None:
        kill_all(self.processes())
        self.process.wait()

    def command(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [TOXMARK, *arguments], env=self.environment, capture_output=True, text=True, check=False
        )

    def output_of(self, *arguments: str) -> str:
        if (result := self.command(*arguments)).returncode:
            raise RuntimeError(result.stderr)
        return result.stdout

    def token(self, name: str, role: str) -> str:
        return self.output_of("token", name, "--role", role).split()[-1]

    def printed(self, pattern: str) -> str:
        """Since the last start."""
        since = self._log_start
        return wait_for(lambda: re.search(pattern, self.log.read_bytes()[since:].decode()))[1]

    def processes(self) -> list[psutil.Process]:
        supervisor = psutil.Process(self.process.pid)
        return [supervisor, *supervisor.children(recursive=True)]

    def processes_with(self, word: str) -> list[psutil.Process]:
        """Those with `word` in their command line, parents first."""
        found = []
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                found += [process] if word in process.cmdline() else []
        return found

    def memory_mb(self) -> float:
        """Summed PSS, or 0 if a process ended while it was being read."""
        try:
            return sum(process.memory_full_info().pss for process in self.processes()) / 1e6
        except psutil.NoSuchProcess:
            return 0

    def wait_until_healthy(self) -> None:
        wait_for_page(f"{self.url}/healthz")

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        url = path if path.startswith("http") else f"{self.url}/api/v1/{path}"
        return self.http.request(method, url, timeout=60, **options)

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        if not response.ok:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text}")
        return response.json() if response.content else None

    def post_lightly(self, path: str, fields: object, token: str = "") -> Any:
        """For timing: `requests` takes milliseconds of its own, on the server's cores."""
        headers = {
            "Authorization": f"Token {token or self.key}",
            "Content-Type": "application/json",
        }
        with closing(HTTPConnection(self.url.removeprefix("http://"))) as connection:
            connection.request("POST", path, json.dumps(fields).encode(), headers)
            return json.load(connection.getresponse())

    def upload(self, content: bytes, **fields: Any) -> int:
        files = {"file": ("comments.csv", content)}
        return self.call("POST", "uploads/", files=files, data=fields)["id"]

    def ended(self, path: str, seconds: float = 300) -> dict[str, Any]:
        """The upload or run at `path`, once nothing more will happen to it."""

        def probe() -> dict[str, Any] | None:
            reply = self.call("GET", path)
            is_active = reply["state"] in ("queued", "importing", "scoring", "running")
            return None if is_active else reply

        return wait_for(probe, seconds, pause=0.1)

    def comments(self, upload_id: int) -> Iterator[dict[str, Any]]:
        path = f"comments/?upload={upload_id}"
        while path:
            page = self.call("GET", path)
            yield from page["results"]
            path = page["next"]
