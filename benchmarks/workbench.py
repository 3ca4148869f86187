"""Reviewing, lists, search and the dashboard, on a small site and a large one."""

import gzip
from collections.abc import Hashable
from functools import partial
from statistics import median, quantiles

import requests
from playwright.sync_api import Browser, Response

from benchmarks import label_studio
from benchmarks.bench import Bench, report, seconds
from benchmarks.browsing import READING_MS, chromium, join
from benchmarks.crowd import MODERATORS, Moderator, time_crowd
from benchmarks.site import Site

PRESSES = 40
_LISTS = (
    "", "q=idiot", "q=the", 'q="you are"', "q=zzzz", "q=🙂", "q=idiot&state=kept", "state=waiting",
    "state=removed", "state=escalated", "kind=threat", "kind=other", "upload=1", "source=2",
    "moderator=loader", "corrected=true", "min_score=0.9999", "until=2024-03-01", "author=user77",
)  # fmt: skip
PAGES = (
    *(f"comments/?{filters}" for filters in _LISTS),
    *("comments/5/", "dashboard/", "uploads/", "models/", "disputes/", "status/", "audit/"),
    *("api/v1/comments/", "api/v1/comments/?q=idiot", "api/v1/statistics/", "metrics"),
)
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


def measure(bench: Bench) -> None:
    pace, pages = label_studio.time_reviewing(bench) if bench.label_studio else (None, {})
    for comments in sorted({2_000, bench.comments}):
        with bench.site(comments) as site:
            name = f"{comments:,} comments"
            crowd = [_moderator(site, f"moderator{number}") for number in range(MODERATORS)]
            time_crowd(name, crowd, 100, pace)
            with chromium() as browser:
                _time_the_review_page(site, browser, name)
                cookies = join(site, browser, "reader", "admin").context.cookies()
            _time_pages(site, {each["name"]: each["value"] for each in cookies}, name, pages)
            _time_changes(site, name)
            web = site.processes_with("moderation.wsgi")[-1]
            report(f"{name}: web process, PSS", web.memory_full_info().pss / 1e6, "MB")


def _moderator(site: Site, name: str) -> Moderator:
    post = partial(site.post_lightly, token=site.token(name, "moderator"))

    def review() -> Hashable:
        comment = post("/api/v1/queue/next/", {})["id"]
        stored = post("/api/v1/reviews/", {"comment": comment, "spans": [], "decision": "keep"})
        return comment, stored["checks"]

    return review


def _time_the_review_page(site: Site, browser: Browser, name: str) -> None:
    responses: list[Response] = []
    page = join(site, browser, "timed")
    page.on("response", lambda response: responses.append(response))
    page.goto(f"{site.url}/review/")
    page.wait_for_selector(".review")
    page.evaluate(_STOPWATCH)
    for count in range(1, PRESSES + 1):
        page.wait_for_timeout(READING_MS)
        page.keyboard.press("k")
        page.wait_for_function("count => timings.length === count", arg=count, polling=100)
    timings = page.evaluate("timings")
    scripts = {response.url for response in responses if response.url.endswith(".js")}
    packed = sum(len(gzip.compress(site.request("GET", url).content)) for url in scripts)
    report(f"{name}: key press to the next comment, median", median(timings), "ms")
    report(f"{name}: key press, 95th percentile", quantiles(timings, n=20)[-1], "ms")
    report(f"{name}: the page's scripts, gzipped", packed / 1e3, "KB")


def _time_pages(site: Site, cookies: dict[str, str], name: str, peer: dict[str, float]) -> None:
    def get(path: str) -> None:
        requests.get(f"{site.url}/{path}", cookies=cookies, timeout=60).raise_for_status()

    for path in PAGES:
        report(f"{name}: /{path}", 1e3 * seconds(partial(get, path), 3), "ms", peer.get(path))


def _time_changes(site: Site, name: str) -> None:
    posted = [{"text": f"A posted comment, number {number}"} for number in range(1_000)]
    for action, path, fields in (
        (
            "keep 1,000",
            "comments/bulk/",
            {"comments": [*range(1, 1_001)], "action": "keep"},
        ),
        ("erase an author", "erasures/", {"author": "user77"}),
        ("post 1,000", "comments/batch/", {"comments": posted}),
    ):
        call = partial(site.call, "POST", path, json=fields)
        report(f"{name}: {action}", 1e3 * seconds(call), "ms")
