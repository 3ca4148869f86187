"""Time the review page in Chromium, weigh its scripts, and have eight moderators work at once."""

import argparse
import gzip
import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import requests
from playwright.sync_api import Response

from benchmarks.browsing import READING_MS, chromium, join
from benchmarks.site import Site

MODERATORS = 8
# From the key's own timestamp to just after the frame that first holds another comment.
_STOPWATCH = """() => {
  window.timings = [];
  const shown = () => document.querySelector(".review")?.dataset.comment;
  addEventListener("keydown", ({ timeStamp }) => {
    const before = shown();
    const check = () => {
      if (!shown() || shown() === before) return requestAnimationFrame(check);
      setTimeout(() => timings.push(performance.now() - timeStamp));
    };
    requestAnimationFrame(check);
  }, true);
}"""


def time_the_page(site: Site, presses: int) -> dict[str, float]:
    responses: list[Response] = []
    with chromium() as browser:
        page = join(site, browser, "timed")
        page.on("response", lambda response: responses.append(response))
        page.goto(f"{site.url}/review/")
        page.wait_for_selector(".review")
        page.evaluate(_STOPWATCH)
        for count in range(1, presses + 1):
            page.wait_for_timeout(READING_MS)
            page.keyboard.press("k")
            page.wait_for_function("count => timings.length === count", arg=count, polling=100)
        timings = page.evaluate("timings")
    scripts = {response.url for response in responses if response.url.endswith(".js")}
    packed = sum(len(gzip.compress(site.request("GET", url).content)) for url in scripts)
    return {
        "median_ms": round(median(timings), 1),
        "p95_ms": round(quantiles(timings, n=20)[-1], 1),
        "gzipped_script_kb": round(packed / 1e3, 1),
    }


def work_together(site: Site, reviews_each: int) -> dict[str, float]:
    def work(token: str) -> list[tuple[int, bool, float]]:
        http, served = requests.Session(), []
        http.headers["Authorization"] = f"Token {token}"
        for _ in range(reviews_each):
            started = time.perf_counter()
            comment = http.post(f"{site.url}/api/v1/queue/next/").json()
            review = {"comment": comment["id"], "spans": [], "decision": "keep"}
            reply = http.post(f"{site.url}/api/v1/reviews/", json=review)
            reply.raise_for_status()
            seconds = time.perf_counter() - started
            served.append((comment["id"], bool(reply.json()["checks"]), seconds))
        return served

    tokens = [site.token(f"moderator{number}", "moderator") for number in range(MODERATORS)]
    alone = work(tokens[0])
    with ThreadPoolExecutor(MODERATORS) as pool:
        started = time.perf_counter()
        served = [each for own in pool.map(work, tokens) for each in own]
        seconds = time.perf_counter() - started
    counts = Counter(pk for pk, is_second_review, _ in served if not is_second_review)
    return {
        "next_and_submit_alone_ms": round(1e3 * median(each[2] for each in alone), 1),
        "reviews": len(served),
        "reviews_a_second": round(len(served) / seconds, 1),
        "served_twice": sum(count > 1 for count in counts.values()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="Comments whose texts are reused.")
    parser.add_argument("--comments", type=int, default=100_000)
    parser.add_argument("--presses", type=int, default=60)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        site = Site(Path(folder))
        loading = ["-m", "benchmarks.loading", str(arguments.file), str(arguments.comments)]
        subprocess.run([sys.executable, *loading], env=site.environment, check=True)
        with site:
            site.wait_until_healthy()
            site.call("PATCH", "policy/", json={"retrain_after_reviews": 0})
            print(json.dumps(time_the_page(site, arguments.presses)), flush=True)
            print(json.dumps(work_together(site, 100)))


if __name__ == "__main__":
    main()
