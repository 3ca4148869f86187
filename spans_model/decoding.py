"""From token probabilities to spans of whole words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import regex

from spans_model.artefact import Thresholds
from spans_model.spans import KINDS, Prediction, Span
from spans_model.windows import Window

# An emoji's variation selector is a mark, but does not join the emoji to the word after it.
_WORD_START = regex.compile(r"(?r)(?:[\p{L}\p{N}]\p{M}*)*")
_WORD_END = regex.compile(r"[\p{L}\p{N}\p{M}]*")
_GAP_INSIDE_A_SPAN = regex.compile(r"[^\S\r\n]*|[^\s.,;:!?]{1,3}")


@dataclass(frozen=True, slots=True)
class Reading:
    """What the network made of a window. The arrays leave out the start and end tokens."""

    window: Window
    score: float
    probabilities: np.ndarray
    kind_logits: np.ndarray


def decode(text: str, readings: Iterable[Reading], thresholds: Thresholds) -> Prediction:
    score = 0.0
    words: list[Span] = []
    for reading in readings:
        score = max(score, reading.score)
        peak = reading.probabilities.max()
        if reading.score >= thresholds.score and peak >= thresholds.peak:
            words += _marked_words(text, reading, peak * thresholds.share_of_peak)
    return Prediction(round(score, 4), _join(text, words))


def _marked_words(text: str, reading: Reading, threshold: float) -> Iterable[Span]:
    for token in np.flatnonzero(reading.probabilities >= threshold).tolist():
        start, end = reading.window.characters(token)
        # Punctuation and emoji neither open nor close a span.
        if not any(map(str.isalnum, text[start:end])):
            continue
        start -= len(_WORD_START.match(text, 0, start)[0])
        end += len(_WORD_END.match(text, end)[0])
        kind = KINDS[reading.kind_logits[token].argmax()]
        yield Span(start, end, kind, round(float(reading.probabilities[token]), 4))


def _join(text: str, words: list[Span]) -> tuple[Span, ...]:
    """Join neighbouring words. A span has the kind and score of its likeliest word."""
    spans: list[Span] = []
    for word in sorted(words, key=lambda span: span.start):
        if spans and (
            word.start <= spans[-1].end
            or _GAP_INSIDE_A_SPAN.fullmatch(text, spans[-1].end, word.start)
        ):
            last = spans.pop()
            likeliest = max(last, word, key=lambda span: span.score or 0)
            word = Span(last.start, max(last.end, word.end), likeliest.kind, likeliest.score)
        spans.append(word)
    return tuple(spans)
