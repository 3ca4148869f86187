"""Spans: half-open ranges of Unicode code points in a text."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

KINDS = ("insult", "threat", "identity_attack", "profanity", "other")
# The least that an unreadable text scores: too high to pass as clean, too low to be removed on.
UNREADABLE_SCORE = 0.45


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    kind: str | None = None
    score: float | None = None

    def as_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "kind": self.kind, "score": self.score}


@dataclass(frozen=True, slots=True)
class Prediction:
    """How likely a text is to be toxic (0 to 1), and where."""

    score: float
    spans: tuple[Span, ...] = ()
    # False for a language that the model does not know: having no spans then proves nothing.
    readable: bool = True
    # Words that fell just short of being marked.
    suggestions: tuple[Span, ...] = ()
    # The part of the score that each kind accounts for. Empty from a model without kinds.
    kinds: Mapping[str, float] = field(default_factory=dict, hash=False)

    def as_dict(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "spans": [span.as_dict() for span in self.spans],
            "readable": self.readable,
            "suggestions": [span.as_dict() for span in self.suggestions],
            "kinds": dict(self.kinds),
        }


def to_offsets(spans: Iterable[Span]) -> set[int]:
    return {offset for span in spans for offset in range(span.start, span.end)}


def from_offsets(offsets: Iterable[int]) -> tuple[Span, ...]:
    return merge(Span(offset, offset + 1) for offset in offsets)


def from_dicts(spans: Iterable[Mapping[str, Any]]) -> tuple[Span, ...]:
    return tuple(Span(**span) for span in spans)


def to_utf16(text: str) -> Callable[[int], int]:
    """Turns an offset in `text` into the one that JavaScript and Java would give."""
    wide = _wide_characters(text)
    return lambda offset: offset + bisect_left(wide, offset)


def from_utf16(text: str) -> Callable[[int], int]:
    wide = [offset + before for before, offset in enumerate(_wide_characters(text))]
    return lambda units: units - bisect_left(wide, units)


def _wide_characters(text: str) -> list[int]:
    return [offset for offset, character in enumerate(text) if character > "\uffff"]


def merge(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sort spans and join those that touch or overlap. A joined span keeps its first kind."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, span.end)):
        if merged and span.start <= merged[-1].end:
            last = merged.pop()
            span = Span(last.start, max(last.end, span.end), last.kind or span.kind)
        merged.append(span)
    return tuple(merged)
