"""Texts to windows of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tokenizers import Encoding, Regex, Tokenizer, pre_tokenizers

from spans_model.config import TextConfig
from spans_model.errors import UnusableEncoder
from spans_model.text.disguises import Undisguiser
from spans_model.text.rewriting import Rewritten, sentences, simplify


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of one text, between the encoder's start and end tokens."""

    text_index: int
    ids: list[int]
    # The indexes into `ids` that carry a tag: all of them, or each word's first. The start and
    # end tokens are always among them.
    places: Sequence[int]
    source: Rewritten
    encoding: Encoding
    first_token: int

    def characters(self, unit: int) -> tuple[int, int]:
        """Where a tagged token or word lies in the original. Number 0 follows the start token."""
        first = self.encoding.token_to_chars(self.first_token + self.places[unit + 1] - 1)
        last = self.encoding.token_to_chars(self.first_token + self.places[unit + 2] - 2)
        assert first and last
        start, end = first[0], last[1]
        # Some tokenisers count the space before a word as part of it.
        start = end - len(self.source.text[start:end].lstrip())
        return self.source.original_range(start, end) if start < end else (0, 0)


class Windower:
    def __init__(self, encoder_folder: Path, config: TextConfig) -> None:
        tokenizer = Tokenizer.from_file(str(encoder_folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # "[SEP]" typed in a comment is text.
        tokenizer.encode_special_tokens = True
        # WordPiece would read a word with an emoji attached as one unknown token.
        symbols = pre_tokenizers.Split(Regex(r"[\p{So}\p{Sk}]+"), "isolated")
        own = [tokenizer.pre_tokenizer] if tokenizer.pre_tokenizer else []
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([symbols, *own])
        self._tokenizer = tokenizer
        self._config = config
        if len(frame := tokenizer.encode("").ids) != 2:
            raise UnusableEncoder(
                "The base model is not an encoder of BERT's kind: its tokeniser does not put a "
                "start and an end token around a text."
            )
        self._start, self._end = frame
        self._undisguise = Undisguiser(lru_cache(4096)(lambda word: len(tokenizer.encode(word))))

    def plain(self, text: str) -> Rewritten:
        """The text with its disguises undone, if this model undoes them."""
        source = Rewritten.of(text)
        return self._undisguise(source) if self._config.undo_disguises else source

    def split(self, texts: Iterable[Rewritten]) -> list[Window]:
        """Overlapping windows that cover each text whole. A text with no tokens has none."""
        pieces = [(index, piece) for index, text in enumerate(texts) for piece in self._cut(text)]
        encodings = self._tokenizer.encode_batch(
            [piece.text for _, piece in pieces], add_special_tokens=False
        )
        return [
            window
            for (index, piece), encoding in zip(pieces, encodings, strict=True)
            for window in self._windows(index, piece, encoding)
        ]

    def _cut(self, text: Rewritten) -> Iterable[Rewritten]:
        pieces = sentences(text) if self._config.split_sentences else [text]
        pieces = map(simplify, pieces) if self._config.simplify else pieces
        return [piece for piece in pieces if piece.text.strip()]

    def _windows(self, index: int, source: Rewritten, encoding: Encoding) -> Iterator[Window]:
        if not (ids := encoding.ids):
            return
        length, overlap = self._config.window_tokens - 2, self._config.window_tokens // 8
        offsets = encoding.offsets if self._config.tag_words else None
        for first in range(0, max(len(ids) - overlap, 1), length - overlap):
            own = [self._start, *ids[first : first + length], self._end]
            places: Sequence[int] = range(len(own))
            if offsets:
                words = _word_starts(source.text, offsets[first : first + length])
                places = [0, *(token + 1 for token in words), len(own) - 1]
            yield Window(index, own, places, source, encoding, first)


def _word_starts(text: str, offsets: Sequence[tuple[int, int]]) -> Iterator[int]:
    for token, (start, _) in enumerate(offsets):
        if not (token and start and text[start - 1 : start + 1].isalnum()):
            yield token
