"""Importing, exporting, backing up and restoring, with peak memory, at three sizes of file."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import label_studio
from benchmarks.bench import Bench, report, seconds, write_export
from benchmarks.label_studio import MOST_ROWS
from benchmarks.site import Site, wait_for


def measure(bench: Bench) -> None:
    for rows in sorted({1_000, min(MOST_ROWS, bench.comments), bench.comments}):
        with bench.site() as site:
            write_export(file := site.data / "comments.csv", bench.texts(), rows)
            is_compared = bench.label_studio and rows == min(MOST_ROWS, bench.comments)
            peer = label_studio.time_files(bench, file, rows) if is_compared else {}

            taken, peak = _watched(site, "importing", partial(_import, site, file, rows))
            report(f"{rows:,} rows: import", rows / taken, "/s", peer.get("import"))
            report(f"{rows:,} rows: importing worker", peak, "MB")
            for name in ("csv", "jsonl", *(["xlsx"] if rows < MOST_ROWS else [])):
                taken, peak = _watched(site, "moderation.wsgi", partial(_export, site, name))
                report(f"{rows:,} rows: export as {name}", taken, "s", peer.get("export"))
            report(f"{rows:,} rows: web process", peak, "MB")
            report(f"{rows:,} rows: scoring worker", _memory_mb(site, "scoring"), "MB")
            if rows <= MOST_ROWS:
                _back_up_and_restore(site, rows)


def _import(site: Site, file: Path, rows: int) -> None:
    started = time.perf_counter()
    path = f"uploads/{site.upload(file.read_bytes(), source='benchmark')}/"
    wait_for(lambda: site.call("GET", path)["scored"], 3600, 0.1)
    report(f"{rows:,} rows: first highlight", time.perf_counter() - started, "s")
    wait_for(lambda: site.call("GET", path)["state"] not in ("queued", "importing"), 3600, 0.1)


def _export(site: Site, name: str) -> None:
    response = site.request("GET", f"exports/{name}/", stream=True)
    response.raise_for_status()
    for _ in response.iter_content(2**16):
        pass


def _back_up_and_restore(site: Site, rows: int) -> None:
    backup = str(site.data / "site.zip")
    report(f"{rows:,} rows: backup", seconds(partial(site.output_of, "backup", backup)), "s")
    restore = partial(Site(site.data / "restored").output_of, "restore", backup)
    report(f"{rows:,} rows: restore to SQLite", seconds(restore), "s")


def _watched(site: Site, word: str, work: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and the peak memory of the process with `word` in its command line."""
    process = site.processes_with(word)[-1]
    with ThreadPoolExecutor() as pool:
        job, peak = pool.submit(seconds, work), 0
        while not job.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    return job.result(), peak / 1e6


def _memory_mb(site: Site, word: str) -> float:
    return site.processes_with(word)[-1].memory_info().rss / 1e6
