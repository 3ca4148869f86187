"""Time importing and exporting through the API, and watch memory, at two sizes of file."""

import argparse
import csv
import json
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.site import Site, wait_for
from moderation.files.reader import read_rows


def write_export(file: Path, texts: Sequence[str], rows: int) -> None:
    """As a video site's tools would write it, with ids in no order."""
    chooser = random.Random(rows)
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["Comment ID", "Author", "Published At", "Likes", "Comment"])
        for number in range(rows):
            time = f"2024-03-{1 + number % 28:02}T10:{number % 60:02}:00Z"
            text = f"{chooser.choice(texts)} {number}"
            author = f"user{chooser.randrange(rows // 5 + 1)}"
            writer.writerow([chooser.randbytes(10).hex(), author, time, number % 7, text])


def import_file(site: Site, file: Path) -> int:
    upload = site.upload(file.read_bytes(), source="benchmark")

    def is_imported() -> bool:
        return site.call("GET", f"uploads/{upload}/")["state"] not in ("queued", "importing")

    wait_for(is_imported, 3600, pause=0.2)
    return upload


def download(site: Site, name: str) -> int:
    response = site.request("GET", f"exports/{name}/", stream=True)
    response.raise_for_status()
    return sum(map(len, response.iter_content(2**16)))


def measure(site: Site, word: str, work: Callable[[], object]) -> dict[str, float]:
    """`word` is in the command line of the process whose peak memory is wanted."""
    process = [each for each in site.processes() if word in each.cmdline()][-1]
    with ThreadPoolExecutor() as pool:
        started, peak = time.perf_counter(), 0
        job = pool.submit(work)
        while not job.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        job.result()
    return {"seconds": round(time.perf_counter() - started, 2), "mb": round(peak / 1e6)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="Comments whose texts are reused.")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", default=["csv", "jsonl"])
    arguments = parser.parse_args()
    texts = [row.text for row in read_rows(arguments.file.read_bytes())]
    for rows in arguments.rows:
        with TemporaryDirectory() as folder, Site(Path(folder)) as site:
            write_export(file := Path(folder, "comments.csv"), texts, rows)
            site.wait_until_healthy()
            figures = measure(site, "importing", partial(import_file, site, file))
            print(
                json.dumps({"import": rows, "rows_a_second": rows // figures["seconds"], **figures})
            )
            for name in arguments.formats:
                figures = measure(site, "moderation.wsgi", partial(download, site, name))
                print(json.dumps({"export": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
