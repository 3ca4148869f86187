"""Sentences that differ in whether they attack, not in whom or what they mention.

`sentences/contrasts.toml` is a small grammar: `{name}` is any line of that list, and `[words]`
is a toxic span. `sentences/written/` has free-form lines in the same notation, by kind.
"""

import random
import re
import tomllib
from functools import cache
from itertools import cycle, islice
from typing import Any

from spans_model.probes import SENTENCES
from spans_model.spans import Span
from spans_model.training.examples import Example

GRAMMAR = SENTENCES / "contrasts.toml"
_REHEARSED_FRAMES = (
    ("{lead}{insult}", "insult", 0.17),
    ("{lead}{curse}", "profanity", 0.03),
    # A community that talks of killing processes, or of games, unteaches these fastest.
    ("{lead}{threat}", "threat", 0.12),
    ("{lead}{figurative}", None, 0.03),
    ("{lead}{harmless}", None, 0.2),
)
_SLOT = re.compile(r"\{(\w+)\}")


def write_contrasts(count: int, seed: int) -> list[Example]:
    """Sentences from the grammar's own frames."""
    chooser = random.Random(seed)
    starts = _grammar()["start"]
    chosen = chooser.choices(starts, [start["weight"] for start in starts], k=count)
    return [
        _example(expand(start["text"], chooser), start.get("kind"), chooser) for start in chosen
    ]


def fill_in_written(count: int, seed: int) -> list[Example]:
    """Free-form sentences, each used once before any is used again with other groups."""
    chooser = random.Random(seed)
    lines = [
        (line, file.stem)
        for file in sorted((SENTENCES / "written").glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
    ]
    chooser.shuffle(lines)
    chosen = islice(cycle(lines), count)
    return [_example(expand(line, chooser), kind, chooser) for line, kind in chosen]


def write_rehearsal(count: int, seed: int) -> list[Example]:
    """What a retrained model must go on marking, and go on leaving alone."""
    chooser = random.Random(seed)
    examples = [
        _example(expand(pattern, chooser), kind, chooser)
        for pattern, kind, share in _REHEARSED_FRAMES
        for _ in range(int(share * count))
    ]
    return examples + fill_in_written(count - len(examples), seed)


def expand(pattern: str, chooser: random.Random) -> str:
    def fill(slot: re.Match[str]) -> str:
        return expand(chooser.choice(_lines(slot[1])), chooser)

    return _SLOT.sub(fill, pattern)


def _example(marked: str, kind: str | None, chooser: random.Random) -> Example:
    text, spans = "", []
    for index, part in enumerate(re.split(r"[][]", marked)):
        if index % 2:
            spans.append(Span(len(text), len(text) + len(part), kind))
        text += part
    ending = "" if text[-1] in ".?!" else chooser.choice((".", ".", ".", "!", ""))
    return Example(text[0].upper() + text[1:] + ending, (tuple(spans),), bool(spans))


@cache
def _lines(name: str) -> list[str]:
    """A list is written with `|` or line breaks between its entries."""
    return [entry.strip() for entry in re.split(r"[|\n]", _grammar()["lists"][name].strip())]


@cache
def _grammar() -> dict[str, Any]:
    return tomllib.loads(GRAMMAR.read_text(encoding="utf-8"))
