"""From the network's reading of each window to spans of whole words."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from spans_model.config import DecodingConfig
from spans_model.spans import KINDS, Span, to_offsets
from spans_model.text.windows import Window

SUGGESTED_PROBABILITY = 0.2
MOST_SUGGESTIONS = 20

# A letter takes with it whatever Unicode attaches to it. `total_moron` and `f*ck` are one word.
_LETTER = r"[\p{L}\p{N}][\p{M}\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*"
_JOINERS = r"[_*\p{Cf}]*+"
_WORD_START = regex.compile(rf"(?r)(?:{_LETTER}{_JOINERS})*")
_WORD_END = regex.compile(rf"(?:{_JOINERS}{_LETTER})*")
_WORDY = regex.compile(r"[\p{Alphabetic}\p{N}]")
_CHARACTER = regex.compile(r"\X")
_GAP_INSIDE_A_CLAUSE = regex.compile(r"[^\S\r\n]*|[^\s.,;:!?]{1,3}")


@dataclass(frozen=True, slots=True)
class Reading:
    """What the network made of a window. The arrays have a cell per tagged token or word."""

    window: Window
    score: float
    probabilities: np.ndarray
    # The probability of each kind, given that the token is toxic.
    kinds: np.ndarray | None
    likeliest_tags: np.ndarray | None


def decode(text: str, readings: Iterable[Reading], config: DecodingConfig) -> tuple[Span, ...]:
    words = [word for each in readings for word in _words(text, each, _marked(each, config))]
    return _join(text, words, _gap(config.merge_gap))


def suggest(text: str, readings: Iterable[Reading], spans: Sequence[Span]) -> tuple[Span, ...]:
    """The likeliest words outside `spans`."""
    taken = to_offsets(spans)
    words = [
        word
        for each in readings
        for word in _words(text, each, _at_least(each, SUGGESTED_PROBABILITY))
        if word.start not in taken and word.end - 1 not in taken
    ]
    likeliest = heapq.nlargest(MOST_SUGGESTIONS, words, key=lambda word: word.score or 0)
    return _join(text, likeliest, _gap(0))


def score_kinds(readings: Iterable[Reading]) -> dict[str, float]:
    """Share a window's score out by the kinds of its likeliest tokens. A text can have several."""
    windows = [
        each.score * (each.kinds * (each.probabilities / peak)[:, None]).max(axis=0)
        for each in readings
        if each.kinds is not None and (peak := each.probabilities.max()) > 0
    ]
    scores = np.max(windows, axis=0).tolist() if windows else []
    return {kind: round(score, 4) for kind, score in zip(KINDS, scores, strict=False)}


def _marked(reading: Reading, config: DecodingConfig) -> list[int]:
    if reading.likeliest_tags is not None:
        return np.flatnonzero(reading.likeliest_tags).tolist()
    peak = reading.probabilities.max()
    # Either can carry a window: a veiled attack scores high though no one word stands out.
    if (reading.score + peak) / 2 < config.threshold:
        return []
    return _at_least(reading, peak * config.share_of_peak)


def _at_least(reading: Reading, probability: float) -> list[int]:
    return (reading.probabilities >= probability).nonzero()[0].tolist()


def _words(text: str, reading: Reading, units: Iterable[int]) -> Iterable[Span]:
    word_start = word_end = 0
    for unit in units:
        start, end = reading.window.characters(unit)
        # Punctuation and emoji neither open nor close a span.
        if not _WORDY.search(text, start, end):
            continue
        # Scanning a word once, not once per token, keeps an endless word cheap.
        if not word_start <= start < end <= word_end:
            word_start = start - len(_WORD_START.match(text, 0, start)[0])
            word_end = _WORD_END.match(text, _CHARACTER.match(text, end - 1).end()).end()
        kind = None if reading.kinds is None else KINDS[reading.kinds[unit].argmax()]
        yield Span(word_start, word_end, kind, round(float(reading.probabilities[unit]), 4))


@cache
def _gap(non_letters: int | None) -> regex.Pattern:
    if non_letters is None:
        return _GAP_INSIDE_A_CLAUSE
    return regex.compile(rf"\P{{L}}{{0,{non_letters}}}")


def _join(text: str, words: list[Span], gap: regex.Pattern) -> tuple[Span, ...]:
    """Join neighbouring words. A span has the kind and score of its likeliest word."""
    spans: list[Span] = []
    for word in sorted(words, key=lambda span: span.start):
        if spans and (
            word.start <= spans[-1].end or gap.fullmatch(text, spans[-1].end, word.start)
        ):
            last = spans.pop()
            likeliest = max(last, word, key=lambda span: span.score or 0)
            word = Span(last.start, max(last.end, word.end), likeliest.kind, likeliest.score)
        spans.append(word)
    return tuple(spans)
