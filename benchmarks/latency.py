"""One comment for a caller who waits: on an idle site, then during an upload and a retrain."""

import json
import time
from collections.abc import Callable
from statistics import median, quantiles

from benchmarks import detoxify
from benchmarks.bench import Bench, each_of, report
from benchmarks.scoring import as_file
from benchmarks.site import Site, wait_for
from moderation.files.reader import read_rows

CALLS = 500


def measure(bench: Bench) -> None:
    texts = bench.texts()
    baseline = 1e3 * median(detoxify.seconds_for([text] for text in texts[:CALLS]))
    report("Detoxify, idle and with no HTTP: median", baseline, "ms")
    with bench.site() as site:
        _time_calls(site, texts[:CALLS], "idle", baseline)

        gold = read_rows((bench.data / "code_review/stream.csv").read_bytes())[:2_000]
        rows = ({"text": row.text, "spans": json.loads(row.columns["spans"])} for row in gold)
        site.ended(f"uploads/{site.upload(json.dumps(list(rows)).encode(), gold=True)}/")
        run = f"runs/{site.call('POST', 'runs/', json={'kind': 'retrain'})['id']}/"
        wait_for(lambda: site.call("GET", run)["losses"], pause=1)
        upload = site.upload(as_file([f"{text} {n}" for n in range(50) for text in texts]))
        _time_calls(site, texts[CALLS : 2 * CALLS], "under load", baseline)
        states = [site.call("GET", path)["state"] for path in (run, f"uploads/{upload}/")]
        if states != ["running", "scoring"]:
            raise RuntimeError(f"The load ended before the calls did: {states}")


def _time_calls(site: Site, texts: list[str], when: str, baseline: float) -> None:
    def predict(text: str) -> None:
        [_] = site.post_lightly("/api/v1/predict/", {"texts": [text]})["results"]

    def analyze(text: str) -> None:
        fields = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
        reply = site.post_lightly("/v1alpha1/comments:analyze", fields | {"doNotStore": True})
        # 400 is its answer for a text in another language.
        if "error" in reply and reply["error"]["code"] != 400:
            raise RuntimeError(reply)

    calls: dict[str, Callable[[str], None]] = {"POST predict/": predict, "Perspective": analyze}
    timings: dict[str, list[float]] = {name: [] for name in calls}
    for text in texts:
        for name, call in calls.items():
            timings[name] += each_of(call, [text])
            time.sleep(0.01)
    for name, own in timings.items():
        report(f"{name}, {when}: median", 1e3 * median(own), "ms", baseline)
        report(f"{name}, {when}: 99th percentile", 1e3 * quantiles(own, n=100)[-1], "ms")
