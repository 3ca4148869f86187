"""Tagging schemes. In each, tag 0 is outside a span and every other tag is inside one."""

from collections.abc import Sequence

from spans_model.config import SchemeName

TAGS: dict[SchemeName, tuple[str, ...]] = {
    "IO": ("outside", "inside"),
    "BIO": ("outside", "inside", "begin"),
    "BIOS": ("outside", "inside", "begin", "single"),
}


def tag(toxic: Sequence[bool], scheme: SchemeName) -> tuple[int, ...]:
    """Each place gets the most specific tag that the scheme has for it."""
    most_specific = len(TAGS[scheme]) - 1
    around = [False, *toxic, False]
    return tuple(
        min(most_specific, 0 if not here else 1 if before else 2 if after else 3)
        for before, here, after in zip(around, around[1:], around[2:], strict=False)
    )
