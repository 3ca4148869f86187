"""Keep a set of child processes running, and stop them all together."""

import logging
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from spans_model.orphans import die_with_parent

RESTART_SECONDS = 2
GRACE_SECONDS = 4

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(
        self,
        commands: Mapping[str, Sequence[str]],
        folder: Path,
        environment: Mapping[str, str],
        shared_descriptor: int,
    ) -> None:
        self._commands = commands
        self._folder = folder
        self._environment = environment
        self._shared_descriptor = shared_descriptor

    def run(self) -> None:
        """Run until Ctrl-C or SIGTERM."""
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        children = {name: self._start(name) for name in self._commands}
        started_at = dict.fromkeys(children, time.monotonic())
        try:
            while not stopping.is_set():
                for name, child in children.items():
                    is_due = time.monotonic() - started_at[name] >= RESTART_SECONDS
                    if child.poll() is not None and is_due:
                        logger.warning("Restarting %s (status %s).", name, child.returncode)
                        children[name], started_at[name] = self._start(name), time.monotonic()
                time.sleep(0.1)
        finally:
            _stop_descendants()

    def _start(self, name: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self._commands[name],
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            pass_fds=[self._shared_descriptor],
            # Out of reach of the terminal's Ctrl-C, so that each gets one orderly signal from here.
            process_group=0,
            preexec_fn=die_with_parent,
        )


def _stop_descendants() -> None:
    processes = psutil.Process().children(recursive=True)
    for number in (signal.SIGTERM, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        _, processes = psutil.wait_procs(processes, timeout=GRACE_SECONDS)
