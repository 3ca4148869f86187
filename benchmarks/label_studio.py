"""Label Studio as it installs, on loopback and SQLite, doing the same work through its API."""

import os
import subprocess
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks.bench import Bench, report, seconds, write_export
from benchmarks.browsing import PASSWORD
from benchmarks.crowd import MODERATORS, Pace, time_crowd
from benchmarks.site import free_port, wait_for_page

# More would take it many minutes.
MOST_ROWS = 100_000
_NO_REPORTING = dict.fromkeys(["COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"], "false")
_NO_REPORTING |= dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN"], "")
_SPANS = (
    '<View><Labels name="label" toName="text"><Label value="toxic"/></Labels>'
    '<Text name="text" value="$Comment"/></View>'
)
Call = Callable[..., Any]


def time_files(bench: Bench, file: Path, rows: int) -> dict[str, float]:
    with _running(bench) as sign_up:
        call = sign_up("admin")
        imported = rows / seconds(partial(_import, call, file))
        export = "projects/1/export?exportType=CSV&download_all_tasks=true"
        exported = seconds(partial(call, "GET", export))
    report(f"{rows:,} rows: Label Studio's import", imported, "/s")
    report(f"{rows:,} rows: Label Studio's export as csv", exported, "s")
    return {"import": imported, "export": exported}


def time_reviewing(bench: Bench) -> Pace:
    def review(call: Call) -> Hashable:
        task = call("GET", "projects/1/next/").json()["id"]
        call("POST", f"tasks/{task}/annotations/", json={"result": []})
        return task

    rows = min(bench.comments, MOST_ROWS)
    with _running(bench) as sign_up, TemporaryDirectory() as folder:
        calls = [sign_up(f"moderator{number}") for number in range(MODERATORS)]
        write_export(file := Path(folder, "comments.csv"), bench.texts(), rows)
        _import(calls[0], file)
        crowd = [partial(review, call) for call in calls]
        return time_crowd(f"Label Studio, {rows:,} comments", crowd, 10)


def _import(call: Call, file: Path) -> None:
    call("POST", "projects/", json={"title": "Comments", "label_config": _SPANS})
    call("POST", "projects/1/import", files={"file": (file.name, file.read_bytes())})


@contextmanager
def _running(bench: Bench) -> Iterator[Callable[[str], Call]]:
    """Gives a function that adds a user, and returns one that calls the API as them."""
    url = f"http://127.0.0.1:{(port := free_port())}"

    def sign_up(name: str) -> Call:
        (http := requests.Session()).get(page := f"{url}/user/signup/")
        fields = {"email": f"{name}@example.org", "password": PASSWORD, "how_find_us": "Other"}
        http.post(page, fields | {"csrfmiddlewaretoken": http.cookies["csrftoken"]})

        def call(method: str, path: str, **options: Any) -> requests.Response:
            (response := http.request(method, f"{url}/api/{path}", **options)).raise_for_status()
            return response

        return call

    with TemporaryDirectory() as folder:
        command = [str(bench.label_studio), "start", "--no-browser", "--data-dir", folder]
        command += ["--internal-host", "127.0.0.1", "--port", port]
        environment = {"PATH": os.environ["PATH"], "HOME": folder, **_NO_REPORTING}
        quiet = subprocess.DEVNULL
        server = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
        try:
            wait_for_page(f"{url}/health")
            yield sign_up
        finally:
            server.kill()
            server.wait()
