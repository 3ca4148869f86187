"""Say every few seconds that this process is alive, even while it is busy with one long task."""

import os
import socket
import threading

from django.db import DatabaseError, connection

from moderation.scoring import health

BEAT_SECONDS = 10


class Presence:
    def __init__(self, job: str, problem: str = "") -> None:
        self._job, self._state = job, (problem, "")
        self._changed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._beat, daemon=True).start()

    def update(self, problem: str = "", device: str = "") -> None:
        if (problem, device) != self._state:
            self._state = problem, device
            self._changed.set()

    def _beat(self) -> None:
        while True:
            self._changed.clear()
            problem, device = self._state
            try:
                health.report(f"{worker_name()}:{self._job}", problem, self._job, device)
            except (DatabaseError, OSError):
                connection.close()
            self._changed.wait(BEAT_SECONDS)


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def is_on_this_machine(worker: str) -> bool:
    return worker.startswith(f"{socket.gethostname()}:")
