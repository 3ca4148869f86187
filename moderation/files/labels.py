"""Spans in a file: SemEval's offsets, doccano's and Label Studio's labels, and our own."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from moderation.files.mapping import plain_name
from spans_model.spans import KINDS, Span, from_offsets, from_utf16, merge

LABEL_NAMES = ("spans", "annotations", "completions", "entities", "label", "labels")
_LISTS_OF_ANNOTATIONS = ("annotations", "completions")
_KINDS = {plain_name(kind): kind for kind in KINDS}


class BadLabels(ValueError):
    pass


class _Label(NamedTuple):
    start: int
    end: int
    name: str | None
    # Label Studio repeats the labelled words, which shows how it counted.
    words: str | None = None


def label_column(columns: Sequence[str], sample: Sequence[Mapping[str, str]]) -> str | None:
    """Of the columns named like labels, one that holds lists, and not only empty ones if so."""
    lists = [
        column
        for name in LABEL_NAMES
        for column in columns
        if plain_name(column) == name and any(c.get(column, "").startswith("[") for c in sample)
    ]
    return min(lists, key=lambda c: all(len(s.get(c, "")) <= 2 for s in sample), default=None)


def read_spans(column: str, cell: str, text: str) -> tuple[Span, ...] | None:
    """None where nobody labelled the text, which is not the same as finding it clean."""
    try:
        items = json.loads(cell) if cell.strip() else None
        if items is None or (items == [] and column in _LISTS_OF_ANNOTATIONS):
            return None
        if not isinstance(items, list):
            raise TypeError
        if all(type(item) is int for item in items):
            return _inside(from_offsets(items), text)
        if isinstance(items[0], dict) and "result" in items[0]:
            done = [annotation for annotation in items if not annotation.get("was_cancelled")]
            if not done:
                return None
            items = [r["value"] for r in done[-1]["result"] if r.get("type", "labels") == "labels"]
        elif isinstance(items[0], dict) and "kind" in items[0]:  # Ours, so the offsets are sure.
            own = [Span(*label[:2], _kind(label)) for label in map(_label, items)]
            return merge(_inside(own, text))
        return _located([_label(item) for item in items], text)
    except BadLabels:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise BadLabels("The labels are not a list of offsets or of spans.") from error


def _label(item: Any) -> _Label:
    if isinstance(item, list):
        label = _Label(*item[:3])
    elif "start_offset" in item:
        label = _Label(item["start_offset"], item["end_offset"], item.get("label"))
    else:
        name = item.get("kind") or next(iter(item.get("labels", ())), None)
        label = _Label(item["start"], item["end"], name, item.get("text"))
    if type(label.start) is not int or type(label.end) is not int:
        raise TypeError
    return label


def _located(labels: list[_Label], text: str) -> tuple[Span, ...]:
    """Both tools run in a browser, and some of their versions count UTF-16 units."""

    def counted(offset: Callable[[int], int]) -> list[Span]:
        return [Span(offset(each.start), offset(each.end), _kind(each)) for each in labels]

    def fit(spans: list[Span]) -> tuple[int, int]:
        pairs = zip(labels, spans, strict=True)
        same = sum(each.words is None or _is_same(each.words, span, text) for each, span in pairs)
        return same, sum(_is_whole_words(span, text) for span in spans)

    spans = counted(int)
    if not text.isascii():
        spans = max(spans, counted(from_utf16(text)), key=fit)
    if fit(spans)[0] < len(labels):
        raise BadLabels("A label’s offsets do not point at the words that it quotes.")
    return merge(_inside(spans, text))


def _kind(label: _Label) -> str | None:
    return _KINDS.get(plain_name(str(label.name)))


def _is_same(words: str, span: Span, text: str) -> bool:
    found = text[span.start : span.end]
    return words == found or words.replace("\\n", " ").split() == found.split()


def _is_whole_words(span: Span, text: str) -> bool:
    words = text[span.start : span.end]
    edges = (span.start, span.end)
    is_cut = any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in edges)
    return span.end <= len(text) and words == words.strip() and not is_cut


def _inside(spans: Sequence[Span], text: str) -> tuple[Span, ...]:
    if not all(0 <= span.start < span.end <= len(text) for span in spans):
        raise BadLabels(f"A span lies outside the text, which has {len(text)} characters.")
    return tuple(spans)
