"""Replay another community's labels as reviews, retrain, and score its test file."""

import argparse
import json
import time
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.site import Site
from moderation.uploads.reader import CommentFile
from spans_model.metrics import span_quality
from spans_model.spans import Span, from_offsets


def quality_on(site: Site, file: Path) -> dict[str, float]:
    rows = list(CommentFile(file.read_bytes()).rows())
    predicted = []
    for first in range(0, len(rows), 100):
        texts = [row.text for row in rows[first : first + 100]]
        for result in site.call("POST", "predict/", json={"texts": texts})["results"]:
            predicted.append([Span(**span) for span in result["spans"]])
    gold = [from_offsets(json.loads(row.columns["spans"])) for row in rows]
    return {name: round(f1, 3) for name, f1 in asdict(span_quality(predicted, gold)).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The public data's folder.")
    parser.add_argument("--reviews", type=int, default=200)
    arguments = parser.parse_args()
    stream, test = (arguments.data / f"code_review/{name}.csv" for name in ("stream", "test"))

    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.wait_until_healthy()
        upload = site.upload(stream.read_bytes())
        site.ended(f"uploads/{upload}/")
        before = quality_on(site, test)
        seconds = 0.0
        for comment in islice(site.comments(upload), arguments.reviews):
            spans = [s.as_dict() for s in from_offsets(json.loads(comment["columns"]["spans"]))]
            review = {"spans": spans, "decision": "remove" if spans else "keep"}
            started = time.perf_counter()
            site.call("POST", "reviews/", json={"comment": comment["id"], **review})
            site.call("POST", "queue/next/")
            seconds += time.perf_counter() - started

        started = time.perf_counter()
        run_id = site.call("POST", "runs/", json={"kind": "retrain"})["id"]
        run = site.ended(f"runs/{run_id}/", 3600)
        figures = {
            "submit_and_next_mean_ms": round(1000 * seconds / arguments.reviews, 1),
            "run": run["state"],
            "message": run["message"],
            "run_seconds": round(time.perf_counter() - started),
            "before": before,
            "after": quality_on(site, test),
        }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
