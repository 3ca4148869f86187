"""What is known about a text, and the same as targets for each window of its tokens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from spans_model.spans import KINDS, Span
from spans_model.windows import Window, Windower

NO_KIND = -100


@dataclass(frozen=True, slots=True)
class Example:
    """`labellings` has one set of spans per opinion, none if unknown. `((),)` is clean."""

    text: str
    labellings: tuple[tuple[Span, ...], ...] = ()
    toxic: bool | None = None


@dataclass(frozen=True, slots=True)
class Target:
    ids: list[int]
    # Each distinct tag sequence, with the share of the opinions that gave it.
    taggings: dict[tuple[int, ...], float]
    kinds: list[int]
    toxic: bool | None


def build_targets(examples: Sequence[Example], windower: Windower) -> list[Target]:
    windows = windower.split([example.text for example in examples])
    window_counts = Counter(window.text_index for window in windows)
    return [
        _target(window, examples[window.text_index], window_counts[window.text_index] == 1)
        for window in windows
    ]


def _target(window: Window, example: Example, is_whole_text: bool) -> Target:
    tokens = range(len(window.ids) - 2 if any(example.labellings) else 0)
    offsets = [window.characters(token) for token in tokens]
    kinds = [NO_KIND] * len(window.ids)
    votes: Counter[tuple[int, ...]] = Counter()
    for spans in example.labellings:
        tags = [0] * len(window.ids)
        for position, (start, end) in enumerate(offsets, start=1):
            for span in spans:
                if span.start < end and start < span.end:
                    tags[position] = 1
                    if span.kind:
                        kinds[position] = KINDS.index(span.kind)
        votes[tuple(tags)] += 1

    toxic = example.toxic
    if toxic and not is_whole_text and not any(map(any, votes)):
        toxic = None  # The toxic part may lie in another window.
    taggings = {tags: count / votes.total() for tags, count in votes.items()}
    return Target(window.ids, taggings, kinds, toxic)
