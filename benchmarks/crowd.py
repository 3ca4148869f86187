"""Moderators who work without a pause, in Toxmark or in a peer."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median

from benchmarks.bench import each_of, report, seconds

MODERATORS = 8
# Takes the next comment, submits a review, and says what was served.
Moderator = Callable[[], Hashable]


@dataclass(frozen=True)
class Pace:
    alone_ms: float
    together: float


def time_crowd(name: str, crowd: Sequence[Moderator], each: int, peer: Pace | None = None) -> Pace:
    served: list[Hashable] = []

    def work(moderator: Moderator) -> list[float]:
        return each_of(lambda _: served.append(moderator()), range(each))

    alone = 1e3 * median(work(crowd[0]))
    with ThreadPoolExecutor(len(crowd)) as pool:
        together = each * len(crowd) / seconds(lambda: list(pool.map(work, crowd)))
    report(f"{name}: next and submit", alone, "ms", peer.alone_ms if peer else None)
    report(
        f"{name}: {len(crowd)} moderators at once", together, "/s", peer.together if peer else None
    )
    twice = sum(count > 1 for count in Counter(served).values())
    report(f"{name}: served twice, of {len(served)}", twice, "comments")
    return Pace(alone, together)
