"""A site made of the Compose file's own commands, as plain processes that restart as there."""

import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from benchmarks.site import TOXMARK, Site, free_port, kill_all

_COMPOSE = Path(__file__).parents[1] / "docker/compose.yaml"
CONTAINERS = {
    name: service
    for name, service in yaml.safe_load(_COMPOSE.read_text())["services"].items()
    if service["image"].startswith("toxmark")
}


class ComposedSite(Site):
    def __init__(self, folder: Path, environment: Mapping[str, str], scorers: int = 1) -> None:
        """`scorers` is the number of scoring workers."""
        address, scorer = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
        super().__init__(folder, {"TOXMARK_SCORER_ADDRESS": scorer, **environment})
        self.url = f"http://{address}"
        names = [name for name in CONTAINERS if name != "migrate"] + ["scoring"] * (scorers - 1)
        self._commands = [self._own(CONTAINERS[name]["command"]) for name in names]

    def is_healthy(self, container: str) -> bool:
        _, _, *check = CONTAINERS[container]["healthcheck"]["test"]
        return self.command(*self._own(check)).returncode == 0

    def start(self) -> None:
        self.output_of(*CONTAINERS["migrate"]["command"])
        self._children = list(map(self._run, self._commands))
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._restart_the_dead, daemon=True)
        self._watcher.start()

    def stop(self) -> None:
        self._stopping.set()
        self._watcher.join()
        kill_all(self.processes())
        for child in self._children:
            child.wait()

    def kill(self) -> None:
        self.stop()

    def processes(self) -> list[psutil.Process]:
        found = []
        for child in self._children:
            with suppress(psutil.NoSuchProcess):
                found += [main := psutil.Process(child.pid), *main.children(recursive=True)]
        return found

    def _own(self, command: list[str]) -> list[str]:
        return [word.replace("0.0.0.0:8000", self.url.removeprefix("http://")) for word in command]

    def _run(self, command: list[str]) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            return subprocess.Popen(
                [TOXMARK, *command], env=self.environment, cwd=self.data, stdout=log, stderr=log
            )

    def _restart_the_dead(self) -> None:
        while not self._stopping.wait(1):
            for index, child in enumerate(self._children):
                if child.poll() is not None:
                    self._children[index] = self._run(self._commands[index])
