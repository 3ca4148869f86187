"""Label Studio as it installs, on loopback and SQLite, doing the same work through its API."""

import json
import os
import subprocess
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

import requests

from benchmarks.bench import Bench, report, seconds, write_export
from benchmarks.browsing import PASSWORD
from benchmarks.crowd import MODERATORS, Pace, time_crowd
from benchmarks.site import free_port, wait_for_page

ROWS_ON_A_PAGE = 50
# More would take it many minutes.
MOST_ROWS = 100_000
_NO_REPORTING = dict.fromkeys(["COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"], "false")
_NO_REPORTING |= dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN"], "")
_SPANS = (
    '<View><Labels name="label" toName="text"><Label value="toxic"/></Labels>'
    '<Text name="text" value="$Comment"/></View>'
)
Call = Callable[..., Any]


def _list_of(word: str) -> str:
    having = {"filter": "filter:tasks:data.Comment", "operator": "contains", "type": "String"}
    filters = {"conjunction": "and", "items": [having | {"value": word}] if word else []}
    query = {"project": 1, "page_size": ROWS_ON_A_PAGE, "query": json.dumps({"filters": filters})}
    return f"tasks/?{urlencode(query)}"


_LIKE_OUR_PAGES = {
    "comments/?": _list_of(""),
    **{f"comments/?q={word}": _list_of(word) for word in ("idiot", "zzzz")},
    # The project's counts. Its free edition has no dashboard.
    "dashboard/": "projects/1/",
}


def time_files(bench: Bench, file: Path, rows: int) -> dict[str, float]:
    with _running(bench) as sign_up:
        call = sign_up("admin")
        imported = rows / seconds(partial(_import, call, file))
        export = "projects/1/export?exportType=CSV&download_all_tasks=true"
        exported = seconds(partial(call, "GET", export))
    report(f"{rows:,} rows: Label Studio's import", imported, "/s")
    report(f"{rows:,} rows: Label Studio's export as csv", exported, "s")
    return {"import": imported, "export": exported}


def time_reviewing(bench: Bench) -> tuple[Pace, dict[str, float]]:
    """Its pace, and the milliseconds of its calls that match pages of ours."""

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
        pace = time_crowd(name := f"Label Studio, {rows:,} comments", crowd, 10)
        pages = {}
        for page, path in _LIKE_OUR_PAGES.items():
            pages[page] = 1e3 * seconds(partial(calls[0], "GET", path), 3)
            report(f"{name}: as /{page}", pages[page], "ms")
        return pace, pages


def time_starting(bench: Bench) -> tuple[float, float]:
    """Seconds for `--help`, and for a second start."""
    with TemporaryDirectory() as folder:
        asking = [str(bench.label_studio), "--help"]
        ask = partial(
            subprocess.run, asking, env=_environment(folder), capture_output=True, check=True
        )

        def start() -> None:
            with _server(bench, folder):
                pass

        start()
        return seconds(ask, 5), seconds(start)


def _import(call: Call, file: Path) -> None:
    call("POST", "projects/", json={"title": "Comments", "label_config": _SPANS})
    call("POST", "projects/1/import", files={"file": (file.name, file.read_bytes())})


@contextmanager
def _running(bench: Bench) -> Iterator[Callable[[str], Call]]:
    """Gives a function that adds a user, and returns one that calls the API as them."""

    def sign_up(name: str) -> Call:
        (http := requests.Session()).get(page := f"{url}/user/signup/")
        fields = {"email": f"{name}@example.org", "password": PASSWORD, "how_find_us": "Other"}
        http.post(page, fields | {"csrfmiddlewaretoken": http.cookies["csrftoken"]})

        def call(method: str, path: str, **options: Any) -> requests.Response:
            (response := http.request(method, f"{url}/api/{path}", **options)).raise_for_status()
            return response

        return call

    with TemporaryDirectory() as folder, _server(bench, folder) as url:
        yield sign_up


@contextmanager
def _server(bench: Bench, folder: str) -> Iterator[str]:
    """Gives its address, once it answers."""
    url, quiet = f"http://127.0.0.1:{(port := free_port())}", subprocess.DEVNULL
    command = [str(bench.label_studio), "start", "--no-browser", "--data-dir", folder]
    command += ["--internal-host", "127.0.0.1", "--port", port]
    with subprocess.Popen(command, env=_environment(folder), stdout=quiet, stderr=quiet) as server:
        try:
            wait_for_page(f"{url}/health")
            yield url
        finally:
            server.kill()


def _environment(folder: str) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": folder, **_NO_REPORTING}
