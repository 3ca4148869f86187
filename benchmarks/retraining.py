"""Replay a community's labels as reviews through the API, retrain, and score its test file."""

import argparse
import json
import random
import time
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.bench import NO_AUTOMATIC_RUNS
from benchmarks.site import Site, wait_for
from moderation.files.reader import read_rows
from moderation.reviews.held_out import is_held_out
from spans_model.metrics import span_quality
from spans_model.spans import Span, from_offsets

ORDERS: dict[str, dict[str, Any]] = {
    "file": {"queue_order": "age", "random_percent": 0},
    "random": {"random_percent": 100},
    "risk": {"queue_order": "risk"},
    "uncertainty": {"queue_order": "uncertainty"},
}


def quality_on(site: Site, file: Path) -> dict[str, float]:
    rows = read_rows(file.read_bytes())
    predicted = []
    for first in range(0, len(rows), 100):
        texts = [row.text for row in rows[first : first + 100]]
        for result in site.call("POST", "predict/", json={"texts": texts})["results"]:
            predicted.append([Span(**span) for span in result["spans"]])
    gold = [from_offsets(json.loads(row.columns["spans"])) for row in rows]
    return {name: round(f1, 3) for name, f1 in asdict(span_quality(predicted, gold)).items()}


def first_rows(file: Path, count: int | None) -> bytes:
    rows = read_rows(file.read_bytes())[:count]
    return "".join(f"{json.dumps({'text': row.text, **row.columns})}\n" for row in rows).encode()


def reviewing(site: Site, scramble: bool) -> Iterator[None]:
    """Each step reviews the queue's next comment as the file labels it."""
    chooser = random.Random(0)
    while comment := site.call("POST", "queue/next/"):
        spans = from_offsets(json.loads(comment["columns"]["spans"]))
        if scramble and not is_held_out(comment["text"]):
            start = chooser.randrange(len(comment["text"]))
            end = min(start + 8, len(comment["text"]))
            spans = (Span(start, end),) if chooser.random() < 0.2 else ()
        review = {"spans": [s.as_dict() for s in spans], "decision": "remove" if spans else "keep"}
        site.call("POST", "reviews/", json={"comment": comment["id"], **review})
        yield


def run(site: Site, options: dict[str, Any]) -> dict[str, Any]:
    started, peak = time.perf_counter(), 0.0
    path = f"runs/{site.call('POST', 'runs/', json=options)['id']}/"
    while not (ended := site.call("GET", path))["finished_at"]:
        peak = max(peak, site.memory_mb())
        time.sleep(1)
    seconds = round(time.perf_counter() - started)
    said = {name: ended[name] for name in ("state", "message", "candidate")}
    return {**said, "seconds": seconds, "mb": round(peak)}


def wait_for_rescoring(site: Site, upload: int) -> None:
    [live] = [version["id"] for version in site.call("GET", "models/") if version["live"]]

    def is_rescored() -> bool:
        return all(c["review"] or c["prediction"]["model"] == live for c in site.comments(upload))

    wait_for(is_rescored, 3600, pause=5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", type=Path, help="Comments to review, with a spans column.")
    parser.add_argument("test", type=Path)
    parser.add_argument("--reviews", type=int, nargs="+", default=[1_000], help="Run after each.")
    parser.add_argument("--comments", type=int, help="Upload only this many of the stream.")
    parser.add_argument("--order", choices=ORDERS, default="file")
    parser.add_argument("--kind", choices=["retrain", "self_train"], default="retrain")
    parser.add_argument("--seeds", type=int, help="Only try the gate, on this many candidates.")
    parser.add_argument("--force", action="store_true", help="Go live whatever the gate says.")
    parser.add_argument("--scramble", action="store_true", help="Randomise the training reviews.")
    arguments = parser.parse_args()

    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.wait_until_healthy()
        policy = {"needs_approval": bool(arguments.seeds), **ORDERS[arguments.order]}
        site.call("PATCH", "policy/", json=policy | NO_AUTOMATIC_RUNS)
        upload = site.upload(first_rows(arguments.stream, arguments.comments))
        site.ended(f"uploads/{upload}/", 3600)
        steps, done = reviewing(site, arguments.scramble), 0
        for reviews in arguments.reviews:
            if done and arguments.order in ("risk", "uncertainty"):
                wait_for_rescoring(site, upload)
            done += len(list(islice(steps, reviews - done)))
            for seed in range(arguments.seeds or 1):
                figures = run(site, {"kind": arguments.kind, "seed": seed})
                if arguments.force and figures["candidate"]:
                    site.call("POST", f"models/{figures['candidate']}/live/")
                quality = {} if arguments.seeds else quality_on(site, arguments.test)
                print(json.dumps({"reviews": done, **figures, **quality}), flush=True)


if __name__ == "__main__":
    main()
