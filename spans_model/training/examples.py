"""What is known about a text, and the same as targets for each window of its tokens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from spans_model import schemes
from spans_model.config import ModelConfig, SchemeName
from spans_model.spans import KINDS, Span
from spans_model.text.windows import Window, Windower

NO_KIND = -100


@dataclass(frozen=True, slots=True)
class Example:
    """`labellings` has one set of spans per opinion, none if unknown. `((),)` is clean."""

    text: str
    labellings: tuple[tuple[Span, ...], ...] = ()
    # The comment score to learn, from 0 to 1.
    toxic: float | None = None


@dataclass(frozen=True, slots=True)
class Target:
    ids: list[int]
    places: Sequence[int]
    # Each distinct tag sequence, with the share of the opinions that gave it.
    taggings: dict[tuple[int, ...], float]
    kinds: list[int]
    toxic: float | None


def build_targets(examples: Sequence[Example], config: ModelConfig) -> list[Target]:
    windower = Windower(config.base.fetch(), config.text)
    windows = windower.split(windower.plain(example.text) for example in examples)
    counts = Counter(window.text_index for window in windows)
    return [
        _target(w, examples[w.text_index], counts[w.text_index] == 1, config.network.scheme)
        for w in windows
    ]


def _target(window: Window, example: Example, is_whole_text: bool, scheme: SchemeName) -> Target:
    units = range(len(window.places) - 2 if any(example.labellings) else 0)
    offsets = [window.characters(unit) for unit in units]
    kinds = [NO_KIND] * len(window.places)
    votes: Counter[tuple[int, ...]] = Counter()
    for spans in example.labellings:
        marked = [False] * len(window.places)
        for place, (start, end) in enumerate(offsets, start=1):
            for span in spans:
                if span.start < end and start < span.end:
                    marked[place] = True
                    if span.kind:
                        kinds[place] = KINDS.index(span.kind)
        votes[schemes.tag(marked, scheme)] += 1

    toxic = example.toxic
    if toxic and not is_whole_text and not any(map(any, votes)):
        toxic = None  # The toxic part may lie in another window.
    taggings = {tags: count / votes.total() for tags, count in votes.items()}
    return Target(window.ids, window.places, taggings, kinds, toxic)
