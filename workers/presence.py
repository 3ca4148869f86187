"""Say every few seconds that this worker is alive, even while it is busy with one long task."""

import os
import socket
import threading
import time

from django.db import DatabaseError, connection

from moderation.scoring import health

BEAT_SECONDS = 10


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def keep_reporting(queue: str) -> None:
    def beat() -> None:
        while True:
            try:
                health.report(f"{worker_name()}:{queue}", queue=queue)
            except DatabaseError:
                connection.close()
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=beat, daemon=True).start()
