"""Line charts and highlighted text, drawn on the server."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

register = template.Library()

WIDTH, HEIGHT = 300, 100
EXCERPT_CHARACTERS = 240


@register.inclusion_tag("_chart.html")
def chart(title: str, points: Sequence[tuple[str, float | None]], style: str) -> dict[str, Any]:
    """`points` are evenly spaced labels with their values. `style` is a format, such as `.0%`."""
    known = [(at, label, value) for at, (label, value) in enumerate(points) if value is not None]
    top = 1 if style.endswith("%") else max((value for *_, value in known), default=0) or 1
    dots = [
        {
            "x": round(WIDTH * at / (len(points) - 1) if len(points) > 1 else WIDTH / 2, 1),
            "y": round(HEIGHT * (1 - value / top), 1),
            "label": label,
            "value": format(value, style),
        }
        for at, label, value in known
    ]
    ends = (points[0][0], points[-1][0]) if len(points) > 1 else ()
    return {"title": title, "dots": dots, "top": format(top, style), "ends": ends}


@register.filter
def highlighted(text: str, spans: Sequence[Mapping[str, Any]]) -> SafeString:
    spans = spans or []
    ends = [0, *(span["end"] for span in spans)]
    marked = format_html_join(
        "",
        "{}<mark>{}</mark>",
        (
            (text[previous : span["start"]], text[span["start"] : span["end"]])
            for previous, span in zip(ends, spans, strict=False)
        ),
    )
    return marked + format_html_join("", "{}", [(text[ends[-1] :],)])


@register.filter
def excerpt(text: str, spans: Sequence[Mapping[str, Any]]) -> SafeString:
    """The part of a text around its first highlight."""
    first = spans[0]["start"] if spans else 0
    start = max(min(first - EXCERPT_CHARACTERS // 3, len(text) - EXCERPT_CHARACTERS), 0)
    end, before = start + EXCERPT_CHARACTERS, "…" if start else ""
    inside = [
        {edge: min(span[edge], end) - start + len(before) for edge in ("start", "end")}
        for span in spans or []
        if span["start"] < end
    ]
    return highlighted(f"{before}{text[start:end]}{'…' if len(text) > end else ''}", inside)


@register.filter
def shown_as(value: float | None, style: str) -> str:
    return "–" if value is None else format(value, style)
