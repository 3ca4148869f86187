"""Which texts no model may learn from, so that they can judge it."""

import hashlib
import re
import unicodedata

HOLD_OUT_ONE_IN = 5
_NOT_A_WORD = re.compile(r"[\W_]+")


def plain_text(text: str) -> str:
    """Equal for copies that differ only in case, spacing or punctuation."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


def is_held_out(text: str) -> bool:
    """Decided by the text alone, so that no model in a lineage has ever trained on it."""
    digest = hashlib.sha256(plain_text(text).encode()).digest()
    return int.from_bytes(digest) % HOLD_OUT_ONE_IN == 0
