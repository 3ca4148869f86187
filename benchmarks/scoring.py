"""Upload to all rows scored, beside plain Detoxify on the same file, with the site's memory."""

import argparse
import json
import statistics
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.site import Site, wait_for
from moderation.files.reader import read_rows
from spans_model import Tagger

DETOXIFY = "unitary/toxic-bert"


def detoxify_rate(texts: list[str], every: int) -> float:
    """Through transformers, in float32, in batches of 32 in file order. Loading is not timed."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(DETOXIFY)
    model = AutoModelForSequenceClassification.from_pretrained(DETOXIFY, dtype=torch.float32).eval()
    batches = [texts[first : first + 32] for first in range(0, len(texts), 32 * every)]
    started = time.perf_counter()
    with torch.inference_mode():
        for batch in batches:
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
    return sum(map(len, batches)) / (time.perf_counter() - started)


def time_upload(site: Site, content: bytes) -> tuple[float, float]:
    """Seconds to the first scored row, and to the last."""
    started = time.perf_counter()
    path = f"uploads/{site.upload(content)}/"
    wait_for(lambda: site.call("GET", path)["scored"])
    first = time.perf_counter() - started
    if (upload := site.ended(path, 3600))["state"] != "done":
        raise RuntimeError(upload)
    return first, time.perf_counter() - started


def peak_memory_while_scoring(site: Site, content: bytes) -> float:
    """Summed PSS in MB. Reading it takes CPU time, so it has an upload of its own."""
    upload = threading.Thread(target=time_upload, args=(site, content))
    upload.start()
    peak = 0.0
    while upload.is_alive():
        peak = max(peak, site.memory_mb())
        time.sleep(0.2)
    return peak


def measure_site(site: Site, content: bytes, texts: list[str]) -> dict[str, float]:
    site.wait_until_healthy()
    uploads = [time_upload(site, content) for _ in range(3)]
    first, last = map(statistics.median, zip(*uploads, strict=True))
    calls = []
    for text in texts[:200]:
        started = time.perf_counter()
        site.call("POST", "predict/", json={"texts": [text]})
        calls.append(time.perf_counter() - started)
    return {
        "upload_per_second": len(texts) / last,
        "first_scored_seconds": first,
        "predict_one_median_ms": 1000 * statistics.median(calls),
        "peak_memory_mb": peak_memory_while_scoring(site, content),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--every", type=int, default=1, help="Time Detoxify on every Nth batch.")
    arguments = parser.parse_args()
    content = arguments.file.read_bytes()
    texts = [row.text for row in read_rows(content)]

    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        figures = measure_site(site, content, texts)
        started = time.perf_counter()
        site.command("predict", str(arguments.file)).check_returncode()
        figures["command_per_second"] = len(texts) / (time.perf_counter() - started)

    tagger = Tagger.load()
    started = time.perf_counter()
    tagger.predict(texts)
    figures["python_per_second"] = len(texts) / (time.perf_counter() - started)

    figures["detoxify_per_second"] = baseline = detoxify_rate(texts, arguments.every)
    for interface in ("upload", "command", "python"):
        figures[f"{interface}_times_detoxify"] = figures[f"{interface}_per_second"] / baseline
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
