"""The faults. None repairs anything, beyond starting a server again or freeing the disk."""

import random
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.faults.client import CRASHES, PATIENCE_SECONDS, RAISES, Client, expect
from benchmarks.services import Server, Services
from benchmarks.site import kill_all, wait_for

_WORKERS = {
    "upload": ["importing"],
    "scoring": ["scoring"],
    "review": ["scoring", "scorer", "beat", "webhooks"],
    "training": ["training", "perform_run"],
}
_NOTHING_BUT_AN_AUDIT_ENTRY = {"comments": [], "action": "keep"}
_SEND_TWICE = """
from moderation.nudges import Work, celery_app
for work in [*Work] * 2:
    celery_app().send_task(work.value, queue=work.value, task_id=work.value)
"""


@dataclass
class Scene:
    client: Client
    services: Services | None
    phase: str
    chooser: random.Random


def kill_worker(scene: Scene) -> None:
    word = scene.chooser.choice(_WORKERS[scene.phase])
    kill_all(wait_for(lambda: scene.client.site.processes_with(word)))


def kill_web(scene: Scene) -> None:
    kill_all(scene.client.site.processes_with("moderation.wsgi"))


def kill_everything(scene: Scene) -> None:
    scene.client.site.kill()
    for server in _servers(scene):
        server.stop(signal.SIGKILL)
    for server in _servers(scene):
        server.start()
    scene.client.site.start()


def empty_redis(scene: Scene) -> None:
    assert scene.services
    _restart(scene, scene.services.redis, signal.SIGKILL)


def restart_postgres(scene: Scene) -> None:
    assert scene.services
    _restart(scene, scene.services.postgres, scene.chooser.choice([signal.SIGINT, signal.SIGKILL]))


def double_messages(scene: Scene) -> None:
    scene.client.site.output_of("shell", "--no-imports", "-c", _SEND_TWICE)


def fill_disk(scene: Scene) -> None:
    """For a few seconds, every write to a file fails in every process, the database's too."""

    def limit_files(size: str) -> None:
        servers = [process for server in _servers(scene) for process in server.processes()]
        for process in [*scene.client.site.processes(), *servers]:
            with suppress(psutil.NoSuchProcess):
                command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:"]
                # This fails only for a process that has just ended.
                subprocess.run(command, user=process.uids().real, capture_output=True, check=False)

    limit_files("0")
    reply = scene.client.site.request("POST", "comments/bulk/", json=_NOTHING_BUT_AN_AUDIT_ENTRY)
    expect(not reply.ok, "The disk is not full.")
    time.sleep(scene.chooser.uniform(2, 5))
    # Twice, for a child that was born meanwhile.
    limit_files("unlimited")
    limit_files("unlimited")
    for server in _servers(scene):
        server.start()


def damage_model(scene: Scene) -> None:
    """A version goes live with one of its files cut short, changed in one byte, or gone."""
    client, chooser = scene.client, scene.chooser
    client.site.output_of("register", "fast")
    version = [each for each in client.call("GET", "models/") if each["name"] == "fast"][-1]
    file = chooser.choice(sorted((client.site.data / "files" / version["folder"]).iterdir()))
    content = file.read_bytes()
    how = chooser.choice(["cut", "changed", "gone"])
    if how == "gone":
        file.unlink()
    else:
        rest = b"\0" + content[len(content) // 2 + 1 :] if how == "changed" else b""
        file.write_bytes(content[: len(content) // 2] + rest)
    client.call("POST", f"models/{version['id']}/live/")

    def has_stepped_back() -> bool:
        return not any(v["live"] for v in client.call("GET", "models/") if v["id"] == version["id"])

    wait_for(has_stepped_back, PATIENCE_SECONDS, pause=0.5)


def raising_comment(scene: Scene) -> None:
    scene.client.post(RAISES)


def crashing_comment(scene: Scene) -> None:
    scene.client.post(CRASHES)


def _servers(scene: Scene) -> list[Server]:
    return [scene.services.postgres, scene.services.redis] if scene.services else []


def _restart(scene: Scene, server: Server, how: signal.Signals) -> None:
    server.stop(how)
    time.sleep(scene.chooser.uniform(0, 3))
    server.start()


NEED_SERVICES = ("empty_redis", "restart_postgres")
FAULTS: dict[str, Callable[[Scene], None]] = {
    fault.__name__: fault
    for fault in (
        kill_worker, kill_web, kill_everything, empty_redis, restart_postgres, double_messages,
        fill_disk, damage_model, raising_comment, crashing_comment,
    )
}  # fmt: skip
