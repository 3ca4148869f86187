"""Spans: half-open ranges of Unicode code points in a text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

KINDS = ("insult", "threat", "identity_attack", "profanity", "other")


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

    def as_dict(self) -> dict[str, Any]:
        spans = [span.as_dict() for span in self.spans]
        return {"score": self.score, "spans": spans, "readable": self.readable}


def to_offsets(spans: Iterable[Span]) -> set[int]:
    return {offset for span in spans for offset in range(span.start, span.end)}


def from_offsets(offsets: Iterable[int]) -> tuple[Span, ...]:
    return merge(Span(offset, offset + 1) for offset in offsets)


def merge(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Sort spans and join those that touch or overlap. A joined span keeps its first kind."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, span.end)):
        if merged and span.start <= merged[-1].end:
            last = merged.pop()
            span = Span(last.start, max(last.end, span.end), last.kind or span.kind)
        merged.append(span)
    return tuple(merged)
