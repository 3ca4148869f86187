"""Spell disguised words plainly: `1d10t`, `i d i o t`, `idiooot`, `total_moron`, look-alikes.

Where a spelling could be innocent, it changes only if the encoder then needs fewer tokens for
it, which is the sign of a word that it knows.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby, islice, product

import regex

from spans_model.text.rewriting import Rewritten

# Cyrillic, Greek and small capitals, each above the Latin letter that it passes for.
_LOOK_ALIKES = str.maketrans(
    "аАвВсСԁеЕһнНіІјЈкКӏмМоОрРԛѕЅтТԝхХуУпгαΑΒεΕΗιΙκΚΜνΝηοΟρΡτΤυχΧγΥΖᴀʙᴄᴅᴇꜰɢɡʜɪıᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
    "aAbBcCdeEhhHiIjJkKlmMoOpPqsStTwxXyYnraABeEHiIkKMvNnoOpPtTuxXyYZabcdefgghiijklmnoprstuvwyz",
)
_STAND_INS = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "8": "b", "9": "g", "@": "a",
    "$": "s", "!": "i", "|": "il", "€": "e",
}  # fmt: skip
_MOST_SPELLINGS = 16
# These read as a word of their own before a spaced-out one: "a m o r o n".
_ONE_LETTER_WORD = re.compile(r"[aAuU] |I [a-z]")

# One quick look spares most comments all the rest.
_SUSPICIOUS = re.compile(
    r"[^\0-~‘’“”–—…]|[0-9@$!|_][A-Za-z]|[A-Za-z][0-9@$|_]|([A-Za-z])\1\1"
    r"|(?<![A-Za-z'’])\w[ .*/-]{1,2}\w[ .*/-]{1,2}[A-Za-z](?![A-Za-z])"
)
_INVISIBLE = regex.compile(r"(?<=\p{Latin}|\d)\p{Default_Ignorable_Code_Point}+|[\u200b\u2060]+")
_STYLED = regex.compile(r"[\p{Alphabetic}&&\p{NFKC_QC=N}]|[０-９]", regex.V1)
_LETTER = r"[\p{L}\d@$]"
_GAP = r"[ ._*/-]"
_SPACED_OUT = regex.compile(
    rf"(?<!{_LETTER}['’]?){_LETTER}({_GAP}{{1,2}}){_LETTER}(?:\1{_LETTER}){{1,30}}(?!['’]?{_LETTER})"
)
_UNDERSCORES = regex.compile(r"(?<=\p{L})_+(?=\p{L})")
_WORD = regex.compile(r"(?:[\p{L}\d@$€]|[!|](?=[\p{L}\d]))+")
_STRETCHED = re.compile(r"([^\W\d])\1\1")
_AMOUNT = re.compile(r"[$€]?\d\d+[^\W\d]{1,2}")
_LONGEST_WORD = 40


class Undisguiser:
    def __init__(self, count_tokens: Callable[[str], int]) -> None:
        self._count_tokens = count_tokens

    def __call__(self, source: Rewritten) -> Rewritten:
        if not _SUSPICIOUS.search(source.text):
            return source
        return (
            source.replace(_STYLED, lambda letter: unicodedata.normalize("NFKC", letter))
            .replace(_INVISIBLE, lambda _: "")
            .replace(_SPACED_OUT, self._close_up)
            .replace(_UNDERSCORES, lambda underscores: " " * len(underscores))
            .replace(_WORD, self._respell)
        )

    def _close_up(self, spaced: str) -> str:
        letters = regex.sub(_GAP, "", spaced)
        if not any(map(str.isalpha, letters)):
            return spaced
        if _ONE_LETTER_WORD.match(spaced):
            whole, rest = (self._count_tokens(self._respell(s)) for s in (letters, letters[1:]))
            if rest < whole or (rest == whole and len(letters) > 5):
                return f"{letters[0]} {letters[1:]}"
        return letters

    def _respell(self, word: str) -> str:
        is_plain = word.isascii() and word.isalpha() and not _STRETCHED.search(word)
        if is_plain or not 3 <= len(word) <= _LONGEST_WORD:
            return word
        if not any(map(str.isalpha, word)) or _AMOUNT.fullmatch(word):
            return word
        spellings = [
            spelling
            for spelling in islice(_spellings(word), _MOST_SPELLINGS)
            if spelling.isascii() and len(spelling) >= 3
        ]
        # A word in two alphabets is no word at all, though it may be one unknown token.
        is_mixed = not word.isascii() and any(map(str.isascii, word))
        options = [*spellings, word] if is_mixed else [word, *spellings]
        return min(options, key=self._count_tokens)


def _spellings(word: str) -> Iterable[str]:
    """Each run of one character may stand for another letter, and a long run for one or two."""
    options = []
    for character, run in groupby(word.translate(_LOOK_ALIKES)):
        length = len(list(run))
        lengths = (1, 2) if length > 2 else (length,)
        letters = _STAND_INS.get(character, character)
        options.append([letter * length for letter in letters for length in lengths])
    return map("".join, product(*options))
