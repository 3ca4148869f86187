"""Change a text while remembering where each character came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import regex

_HAS_A_LOWER_CASE = regex.compile(r"\p{Changes_When_Lowercased}")
# An apostrophe inside a word stays. Other marks part words, as in "fool,liar".
_PUNCTUATION_AND_SPACES = regex.compile(r"(?:(?!(?<=\p{L})['’]\p{L})[\p{P}\s])+")
_SENTENCE_BREAK = regex.compile(r"(?<=[.!?][\"'”’)]?)\s+|\n\s*")


@dataclass(frozen=True, slots=True)
class Rewritten:
    text: str
    # For each character of `text`, its offset in the original.
    origins: Sequence[int]

    @classmethod
    def of(cls, original: str) -> Self:
        return cls(original, range(len(original)))

    def original_range(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start], self.origins[end - 1] + 1

    def replace(self, pattern: regex.Pattern, replacement: Callable[[str], str]) -> "Rewritten":
        """A replacement's two ends come from those of what it replaces."""
        parts: list[str] = []
        origins: list[int] = []
        copied = 0
        for match in pattern.finditer(self.text):
            if (new := replacement(match[0])) == match[0]:
                continue
            start, end = match.span()
            parts += self.text[copied:start], new
            origins += self.origins[copied:start]
            stride = (end - 1 - start) / max(len(new) - 1, 1)
            origins += (self.origins[start + round(stride * place)] for place in range(len(new)))
            copied = end
        if not parts:
            return self
        return Rewritten("".join(parts) + self.text[copied:], [*origins, *self.origins[copied:]])


def simplify(source: Rewritten) -> Rewritten:
    """Lower case, no punctuation and single spaces."""
    lowered = source.replace(_HAS_A_LOWER_CASE, str.lower)
    return lowered.replace(_PUNCTUATION_AND_SPACES, lambda _: " ")


def sentences(source: Rewritten) -> Iterator[Rewritten]:
    start = 0
    for gap in _SENTENCE_BREAK.finditer(source.text):
        yield Rewritten(source.text[start : gap.start()], source.origins[start : gap.start()])
        start = gap.end()
    yield Rewritten(source.text[start:], source.origins[start:])
