"""What the queue keeps of a comment, as numbers that fit its narrow row and its indexes."""

from collections.abc import Iterable
from datetime import datetime
from zlib import crc32

from spans_model.spans import KINDS

PRIORITY_PER_DAY = 0.1


def key_of(text: str) -> int:
    """Equal keys only narrow a search. Compare the texts too."""
    return crc32(text.encode())


def kind_bits(kinds: Iterable[str | None]) -> int:
    return sum({1 << KINDS.index(kind or "other") for kind in kinds})


def head_start(received_at: datetime) -> float:
    """All comments age alike, so counting back from a fixed day orders them with no updates."""
    return -PRIORITY_PER_DAY * received_at.timestamp() / 86_400
