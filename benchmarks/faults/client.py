"""A site's users: they retry what got no answer, and remember all that was acknowledged."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

import requests

from benchmarks.site import Site, wait_for

# The texts on which `settings` makes a scoring worker fail, and where it lists the others.
RAISES, CRASHES = "This comment raises an error.", "This comment ends the process."
SCORED_TEXTS = "scored-texts"
PATIENCE_SECONDS = 900


class Broken(AssertionError):
    """The site has not kept a promise."""


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise Broken(problem)


class Client:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.unscorable: set[str] = set()
        self._ids = map("comment-{}".format, count())
        self._texts: dict[str, str] = {}
        self._decisions: dict[str, str] = {}
        self._unchecked_reviews: dict[int, int] = {}

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        def answer() -> list[requests.Response]:
            try:
                response = self.site.request(method, path, **options)
            except requests.RequestException:
                return []
            return [response] if response.status_code < 500 else []

        return wait_for(answer, PATIENCE_SECONDS, pause=0.3)[0]

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        expect(response.ok, f"{method} {path}: {response.status_code} {response.text[:200]}")
        return response.json() if response.content else None

    def upload(self, texts: Sequence[str]) -> int:
        rows = dict(zip(self._ids, texts, strict=False))
        file = "".join(f"{json.dumps({'id': name, 'text': text})}\n" for name, text in rows.items())
        upload = self.call("POST", "uploads/", files={"file": file}, data={"source": "site"})
        self._texts |= rows
        return upload["id"]

    def post(self, text: str) -> None:
        name = next(self._ids)
        self.call("POST", "comments/", json={"source": "site", "id": name, "text": text})
        self._texts[name] = text
        if text in (RAISES, CRASHES):
            self.unscorable.add(name)

    def review(self, comment: dict[str, Any], spans: list[dict[str, int]]) -> None:
        decision = "remove" if spans else "keep"
        fields = {"comment": comment["id"], "spans": spans, "decision": decision}
        self._unchecked_reviews[comment["id"]] = self.call("POST", "reviews/", json=fields)["id"]
        self._decisions[comment["outside_id"]] = decision

    def wait_for_backlog(self) -> None:
        def is_done() -> bool:
            metrics = self.request("GET", f"{self.site.url}/metrics").text
            kinds = ("uploads_to_read", "comments_to_score")
            return all(f'toxmark_backlog{{of="{kind}"}} 0.0' in metrics for kind in kinds)

        wait_for(is_done, PATIENCE_SECONDS, pause=1)

    def check_everything_is_there_once(self) -> None:
        for upload in self.call("GET", "uploads/")["results"]:
            is_whole = upload["state"] == "done" and upload["scored"] == upload["rows"]
            expect(is_whole, f"An upload did not finish: {upload}")

        rows = [json.loads(line) for line in self.request("GET", "exports/jsonl/").iter_lines()]
        stored = Counter((row["toxmark_outside_id"], row["text"]) for row in rows)
        sent = Counter(self._texts.items())
        expect(stored == sent, f"Lost: {len(sent - stored)}. Doubled: {len(stored - sent)}.")

        def named(column: str) -> dict[str, Any]:
            return {row["toxmark_outside_id"]: row[f"toxmark_{column}"] for row in rows}

        decided = {name: decision for name, decision in named("decision").items() if decision}
        expect(decided == self._decisions, "The decisions are not those that were acknowledged.")
        unscored = {name for name, score in named("score").items() if score is None}
        expect(unscored == self.unscorable, f"Unscored: {sorted(unscored)[:5]}.")
        listed = self.call("GET", "comments/?state=unscored")["results"]
        shown = {each["outside_id"] for each in listed if each["state"] == "unscored"}
        expect(shown == unscored - set(decided), "An unscored comment is not shown as one.")

        while self._unchecked_reviews:
            comment, review = self._unchecked_reviews.popitem()
            history = self.call("GET", f"comments/{comment}/history/")["results"]
            found = [step["review"]["id"] for step in history if "review" in step]
            expect(found == [review], f"Comment {comment} has reviews {found}, not {review}.")
