"""A run's heartbeat, which carries its progress, loss curve and log to the database."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Any

from django.db import DatabaseError, connection
from django.utils import timezone

from moderation.learning import runs

HEARTBEAT_SECONDS = 1
CURVE_POINTS = 100


class RunReporter:
    def __init__(self, run_id: int) -> None:
        self._run_id = run_id
        self._log: list[dict[str, str]] = []
        self._losses: list[float] = []
        self._message = "Starting."
        self._work_in_all = 1.0
        self._work_before = self._work_of_phase = self._share_of_phase = 0.0

    def expect(self, work: float) -> None:
        """The sum of the `work` of all phases to come, in any unit that is like time."""
        self._work_in_all = work

    def phase(self, message: str, work: float = 0) -> None:
        self._work_before += self._work_of_phase
        self._work_of_phase, self._share_of_phase, self._message = work, 0, message
        self._log.append({"at": timezone.now().isoformat(timespec="seconds"), "message": message})

    def step(self, step: int, steps: int, loss: float) -> None:
        self._share_of_phase = step / steps
        self._losses.append(loss)

    def report(self) -> bool:
        """False if the run is no longer this process's."""
        return runs.report_progress(self._run_id, **self._status())

    @contextmanager
    def beating(self) -> Iterator[None]:
        ended = threading.Event()
        heartbeat = threading.Thread(target=self._beat, args=(ended,), daemon=True)
        heartbeat.start()
        try:
            yield
        finally:
            ended.set()
            heartbeat.join()

    def _status(self) -> dict[str, Any]:
        done = self._work_before + self._share_of_phase * self._work_of_phase
        losses = self._losses[:]
        stride = max(-(-len(losses) // CURVE_POINTS), 3)
        return {
            "progress": min(done / self._work_in_all, 1),
            "message": self._message,
            "log": self._log[:],
            "losses": [
                round(fmean(losses[at : at + stride]), 4) for at in range(0, len(losses), stride)
            ],
        }

    def _beat(self, ended: threading.Event) -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                is_ours = self.report()
            except DatabaseError:
                connection.close()
                continue
            if not is_ours and not ended.wait(HEARTBEAT_SECONDS):
                # Cancelled, or given up for dead. It can publish nothing, so free the cores.
                os._exit(1)
        connection.close()
