"""Load a model and predict toxic spans."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from spans_model.artefact import Artefact
from spans_model.batching import batches_by_length, pad
from spans_model.crf import Chain
from spans_model.decoding import Reading, decode, score_kinds, suggest
from spans_model.runtimes import Runtime, default_model, open_runtime
from spans_model.spans import UNREADABLE_SCORE, Prediction
from spans_model.text.language import is_readable
from spans_model.text.rewriting import Rewritten
from spans_model.text.windows import Window, Windower
from spans_model.text_workers import TextWorkers

# Texts are tokenised this many characters at a time, so that memory does not grow with the input.
CHUNK_CHARACTERS = 200_000
# Less than this is done before a text worker could start.
CHUNKS_WORTH_SHARING = 4


class Tagger:
    def __init__(
        self, artefact: Artefact, threads: int | None = None, runtime: Runtime | None = None
    ) -> None:
        self.config = artefact.config
        self._windower = Windower(self.config.base.fetch(), self.config.text)
        self._chain = Chain(artefact.weights)
        self.runtime = runtime or open_runtime(artefact, threads)
        self._workers = TextWorkers(artefact, self.runtime) if self.runtime.text_workers else None

    @classmethod
    def load(cls, model: str | Path | None = None, threads: int | None = None) -> Self:
        """Load a shipped model by name, or a model's folder. `threads` caps the CPU cores used."""
        return cls(Artefact.read(model or default_model()), threads)

    def predict(self, texts: Iterable[str]) -> list[Prediction]:
        """One prediction per text, in order. Offsets count the code points of the text given."""
        if isinstance(texts, str):
            raise TypeError("predict takes a list of texts: write predict([text]).")
        texts = list(texts)
        # Spam and "lol" come many times over.
        distinct = dict.fromkeys(texts)
        chunks = list(_chunks(distinct))
        if self._workers and len(chunks) >= CHUNKS_WORTH_SHARING:
            found = self._workers.predict(chunks)
        else:
            found = list(map(self._predict_chunk, chunks))
        by_text = dict(zip(distinct, chain.from_iterable(found), strict=True))
        return [by_text[text] for text in texts]

    def read(self, texts: Iterable[str]) -> list[list[Reading]]:
        """The network's output for each window of each text, before any threshold."""
        return self._read([self._windower.plain(text) for text in texts])

    def _predict_chunk(self, texts: list[str]) -> list[Prediction]:
        plain = [self._windower.plain(text) for text in texts]
        return list(map(self._prediction, texts, plain, self._read(plain)))

    def _prediction(self, text: str, plain: Rewritten, readings: list[Reading]) -> Prediction:
        readable = is_readable(plain.text, self.config.text.languages)
        score = max([0.0 if readable else UNREADABLE_SCORE, *(each.score for each in readings)])
        spans = decode(text, readings, self.config.decoding)
        suggestions = suggest(text, readings, spans)
        return Prediction(round(score, 4), spans, readable, suggestions, score_kinds(readings))

    def _read(self, texts: Sequence[Rewritten]) -> list[list[Reading]]:
        windows = self._windower.split(texts)
        readings: list[list[Reading]] = [[] for _ in texts]
        for batch in batches_by_length([len(w.ids) for w in windows], self.runtime.batch_tokens):
            for reading in self._read_batch([windows[index] for index in batch]):
                readings[reading.window.text_index].append(reading)
        return readings

    def _read_batch(self, windows: Sequence[Window]) -> Iterator[Reading]:
        emissions, kind_logits, logits = self.runtime([window.ids for window in windows])
        places, mask = pad([window.places for window in windows])
        tagged, lengths = (np.arange(len(windows))[:, None], places), mask.sum(axis=1)
        emissions = emissions[tagged]
        toxic = 1 - self._chain.marginals(emissions, lengths)[:, :, 0]
        kinds = _softmax(kind_logits[tagged]) if self.config.network.score_and_kind else None
        tags = self._chain.viterbi(emissions, lengths) if self.config.decoding.viterbi else None
        scores = (1 / (1 + np.exp(-logits.astype(np.float64)))).tolist()
        for row, window in enumerate(windows):
            inner = (row, slice(1, lengths[row] - 1))
            yield Reading(
                window,
                scores[row],
                toxic[inner],
                None if kinds is None else kinds[inner],
                None if tags is None else tags[inner],
            )


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    characters = 0
    for text in texts:
        chunk.append(text)
        characters += len(text)
        if characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    yield chunk
