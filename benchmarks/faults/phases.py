"""What users are doing when a fault strikes. Each phase is under way inside its `with`."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from benchmarks.faults.client import PATIENCE_SECONDS, Client, expect
from benchmarks.site import wait_for
from moderation.learning.gate import FEWEST_TEXTS

INSULTS = ("idiot", "moron", "fool")
_NOUNS = (*INSULTS, "neighbour", "teacher", "friend", "expert")


def sentences(chooser: random.Random, how_many: int) -> list[str]:
    return [
        f"In thread {chooser.randrange(10**6)} you wrote like a real {chooser.choice(_NOUNS)}"
        for _ in range(how_many)
    ]


@contextmanager
def upload(client: Client, chooser: random.Random) -> Iterator[None]:
    # Few distinct texts, so that the time goes into importing.
    texts = chooser.choices(sentences(chooser, 5), k=7_000)
    with ThreadPoolExecutor() as pool, _repeating(lambda: client.post(texts[0])):
        sending = pool.submit(client.upload, texts)
        time.sleep(chooser.uniform(0, 0.6))
        yield
        sending.result()


@contextmanager
def scoring(client: Client, chooser: random.Random) -> Iterator[None]:
    path = f"uploads/{client.upload(sentences(chooser, 1_500))}/"
    wait_for(lambda: client.call("GET", path)["scored"], PATIENCE_SECONDS)
    time.sleep(chooser.uniform(0, 0.5))
    yield


@contextmanager
def review(client: Client, chooser: random.Random) -> Iterator[None]:
    client.upload(sentences(chooser, 200))
    client.wait_for_backlog()

    def review_next() -> None:
        if comment := client.call("POST", "queue/next/"):
            client.review(comment, _spans(comment))

    with _repeating(review_next):
        time.sleep(chooser.uniform(0.1, 0.6))
        yield


@contextmanager
def training(client: Client, chooser: random.Random) -> Iterator[None]:
    if not client.call("GET", "runs/"):
        gold = client.upload(sentences(chooser, FEWEST_TEXTS + 20))
        client.wait_for_backlog()
        for comment in client.site.comments(gold):
            client.review(comment, _spans(comment))
    path = f"runs/{client.call('POST', 'runs/', json={'kind': 'retrain'})['id']}/"
    moment = chooser.choice([0, 0.05, 0.15, 0.3])

    def is_time() -> bool:
        run = client.call("GET", path)
        return run["state"] != "queued" and (run["progress"] >= moment or run["finished_at"])

    wait_for(is_time, PATIENCE_SECONDS, pause=0.5)
    yield

    def has_verdict() -> bool:
        runs = client.call("GET", "runs/")[:4]
        expect([run["state"] for run in runs] != ["failed"] * 4, f"Runs fail: {runs[0]['message']}")
        return runs[0]["state"] in ("promoted", "rejected")

    wait_for(has_verdict, PATIENCE_SECONDS, pause=2)


def _spans(comment: dict[str, Any]) -> list[dict[str, int]]:
    before, _, noun = comment["text"].rpartition(" ")
    return [{"start": len(before) + 1, "end": len(comment["text"])}] if noun in INSULTS else []


@contextmanager
def _repeating(action: Callable[[], None]) -> Iterator[None]:
    stopping = threading.Event()

    def repeat() -> None:
        while not stopping.wait(0.03):
            action()

    with ThreadPoolExecutor() as pool:
        job = pool.submit(repeat)
        try:
            yield
        finally:
            stopping.set()
        job.result()


PHASES = {phase.__name__: phase for phase in (upload, scoring, review, training)}
