"""Texts to windows of tokens, and windows to padded batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
from tokenizers import Encoding, Regex, Tokenizer, pre_tokenizers


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of one text, between the encoder's start and end tokens."""

    text_index: int
    ids: list[int]
    encoding: Encoding
    first_token: int

    def characters(self, token: int) -> tuple[int, int]:
        """Where a token lies in the text. The one after the start token is number 0."""
        return cast(tuple[int, int], self.encoding.token_to_chars(self.first_token + token))


class Windower:
    def __init__(self, encoder_folder: Path, window_tokens: int) -> None:
        tokenizer = Tokenizer.from_file(str(encoder_folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # "[SEP]" typed in a comment is text.
        tokenizer.encode_special_tokens = True
        # WordPiece would read a word with an emoji attached as one unknown token.
        symbols = pre_tokenizers.Split(Regex(r"[\p{So}\p{Sk}]+"), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([symbols, tokenizer.pre_tokenizer])
        self._tokenizer = tokenizer
        self._start, self._end = tokenizer.encode("").ids
        self._length = window_tokens - 2
        self._overlap = window_tokens // 8

    def split(self, texts: Sequence[str]) -> list[Window]:
        """Overlapping windows that cover each text whole. A text with no tokens has none."""
        windows = []
        encodings = self._tokenizer.encode_batch(list(texts), add_special_tokens=False)
        for index, encoding in enumerate(encodings):
            if not (ids := encoding.ids):
                continue
            for first in range(0, max(len(ids) - self._overlap, 1), self._length - self._overlap):
                inner = ids[first : first + self._length]
                windows.append(Window(index, [self._start, *inner, self._end], encoding, first))
        return windows


def batches_by_length(lengths: Sequence[int], token_budget: int) -> Iterator[list[int]]:
    """Group indexes so that each group, padded to its longest, stays within the budget."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > token_budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(rows: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """The rows as one zero-padded matrix, and a mask that is 1 on their own cells."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    matrix = np.zeros(mask.shape, dtype=np.int64)
    matrix[mask] = np.concatenate(rows)
    return matrix, mask.astype(np.int64)
