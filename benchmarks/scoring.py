"""Texts to scores and spans through each interface, beside plain Detoxify."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from benchmarks import detoxify
from benchmarks.bench import CODE_REVIEW, NEWS, Bench, report, seconds
from benchmarks.site import Site, wait_for
from spans_model import Tagger

# Detoxify takes a hundred times as long as the rest, so it is timed on a part of each file.
EVERY_NTH_BATCH = 6
FEW = 20


def measure(bench: Bench) -> None:
    tagger = Tagger.load("fast")
    with bench.site() as site:
        for name, texts in (
            (f"{FEW} news comments", bench.texts()[:FEW]),
            ("News comments", bench.texts(NEWS)),
            ("Code reviews", bench.texts(CODE_REVIEW)),
        ):
            report(f"{name}: Detoxify", baseline := _detoxify_rate(texts), "/s")
            (file := site.data / "texts.jsonl").write_bytes(as_file(texts))
            interfaces: dict[str, Callable[[], object]] = {
                "Tagger.predict": partial(tagger.predict, texts),
                "toxmark predict": partial(site.output_of, "predict", str(file), "--model", "fast"),
                "POST predict/, 100 a call": partial(_predict_in_hundreds, site, texts),
            }
            for interface, work in interfaces.items():
                report(f"{name}: {interface}", len(texts) / seconds(work, 3), "/s", baseline)
            uploads = [_upload(site, texts) for _ in range(3)]
            first, last = map(median, zip(*uploads, strict=True))
            report(f"{name}: upload to all scored", len(texts) / last, "/s", baseline)
            report(f"{name}: upload to the first highlight", first, "s")
        report("All processes while scoring, summed PSS", _peak_memory(site, bench.texts()), "MB")


def as_file(texts: list[str]) -> bytes:
    """With a column of its own, or the site would know the file again and not score it."""
    stamp = str(time.time_ns())
    return "".join(f"{json.dumps({'text': text, 'stamp': stamp})}\n" for text in texts).encode()


def _detoxify_rate(texts: list[str]) -> float:
    """In batches of 32 in file order."""
    batches = [texts[first : first + 32] for first in range(0, len(texts), 32 * EVERY_NTH_BATCH)]
    return sum(map(len, batches)) / sum(detoxify.seconds_for(batches))


def _predict_in_hundreds(site: Site, texts: list[str]) -> None:
    for first in range(0, len(texts), 100):
        site.call("POST", "predict/", json={"texts": texts[first : first + 100]})


def _upload(site: Site, texts: list[str]) -> tuple[float, float]:
    """Seconds to the first scored row, and to the last."""
    content, started = as_file(texts), time.perf_counter()
    path = f"uploads/{site.upload(content)}/"
    wait_for(lambda: site.call("GET", path)["scored"])
    first = time.perf_counter() - started
    if (upload := site.ended(path, 3600))["state"] != "done" or upload["matched"]:
        raise RuntimeError(upload)
    return first, time.perf_counter() - started


def _peak_memory(site: Site, texts: list[str]) -> float:
    """Reading it takes CPU time, so it has an upload of its own."""
    with ThreadPoolExecutor() as pool:
        upload, peak = pool.submit(_upload, site, texts), 0.0
        while not upload.done():
            peak = max(peak, site.memory_mb())
            time.sleep(0.2)
    return peak
