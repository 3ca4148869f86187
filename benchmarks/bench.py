"""What every part of the benchmark is given, and how it times and reports."""

import csv
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

from benchmarks.services import Services
from benchmarks.site import Site
from moderation.files.reader import read_rows

T = TypeVar("T")
# No model was trained on these, and no speed was tuned on them.
NEWS, CODE_REVIEW = "civil_comments/eval.csv", "code_review/test.csv"
NO_AUTOMATIC_RUNS = {"retrain_after_reviews": 0, "self_train_after_reviews": 0}


@dataclass(frozen=True)
class Bench:
    data: Path
    postgres: bool = False
    comments: int = 1_000_000
    label_studio: Path | None = None

    def texts(self, name: str = NEWS) -> list[str]:
        return [row.text for row in read_rows((self.data / name).read_bytes())]

    @contextmanager
    def site(self, comments: int = 0) -> Iterator[Site]:
        """Running, and filled with this many scored comments."""
        with ExitStack() as stack:
            services = stack.enter_context(Services()).environment if self.postgres else {}
            site = Site(Path(stack.enter_context(TemporaryDirectory())), services)
            if comments:
                loading = ["-m", "benchmarks.loading", str(self.data / NEWS), str(comments)]
                subprocess.run([sys.executable, *loading], env=site.environment, check=True)
            stack.enter_context(site).wait_until_healthy()
            site.call("PATCH", "policy/", json=NO_AUTOMATIC_RUNS)
            yield site


def write_export(file: Path, texts: Sequence[str], rows: int) -> None:
    """As a video site's tools would write it, with ids in no order."""
    chooser = random.Random(rows)
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["Comment ID", "Author", "Published At", "Likes", "Comment"])
        for number in range(rows):
            day = f"2024-03-{1 + number % 28:02}T10:{number % 60:02}:00Z"
            text = f"{chooser.choice(texts)} {number}"
            author = f"user{chooser.randrange(rows // 5 + 1)}"
            writer.writerow([chooser.randbytes(10).hex(), author, day, number % 7, text])


def seconds(work: Callable[[], object], times: int = 1) -> float:
    """The median."""
    return median(each_of(lambda _: work(), range(times)))


def each_of(work: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    """The seconds that each takes."""
    timings = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        timings.append(time.perf_counter() - started)
    return timings


def report(name: str, value: float, unit: str, baseline: float | None = None) -> None:
    """A rate's unit ends in `/s`. For any other unit, less is better."""
    line = f"{name:<64}{value:>11,.{0 if value >= 100 else 2}f} {unit}"
    if baseline:
        ratio = value / baseline if unit.endswith("/s") else baseline / value
        line = f"{line:<88}{ratio:.1f}× the baseline’s speed"
    print(line, flush=True)
