"""Load a model and predict toxic spans."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from spans_model.artefact import Artefact
from spans_model.crf import Marginals
from spans_model.decoding import Reading, decode
from spans_model.runtimes import Runtime, open_runtime
from spans_model.spans import Prediction
from spans_model.windows import Windower, batches_by_length

# Texts are tokenised this many characters at a time, so that memory does not grow with the input.
CHUNK_CHARACTERS = 500_000


class Tagger:
    def __init__(
        self, artefact: Artefact, threads: int | None = None, runtime: Runtime | None = None
    ) -> None:
        self.config = artefact.config
        self._windower = Windower(self.config.base.fetch(), self.config.window_tokens)
        self._marginals = Marginals(artefact.weights)
        self.runtime = runtime or open_runtime(artefact, threads)

    @classmethod
    def load(cls, model: str | Path = "fast", threads: int | None = None) -> Self:
        """Load a shipped model by name, or a model's folder. `threads` caps the CPU cores used."""
        return cls(Artefact.read(model), threads)

    def predict(self, texts: Iterable[str]) -> list[Prediction]:
        """One prediction per text, in order. Offsets count the code points of the text given."""
        if isinstance(texts, str):
            raise TypeError("predict takes a list of texts: write predict([text]).")
        return [
            decode(text, readings, self.config.thresholds)
            for chunk in _chunks(texts)
            for text, readings in zip(chunk, self.read(chunk), strict=True)
        ]

    def read(self, texts: Sequence[str]) -> list[list[Reading]]:
        """The network's output for each window of each text, before any threshold."""
        windows = self._windower.split(texts)
        lengths = np.array([len(window.ids) for window in windows])
        readings: list[list[Reading]] = [[] for _ in texts]
        for batch in batches_by_length(lengths.tolist(), self.runtime.batch_tokens):
            emissions, kinds, logits = self.runtime([windows[index].ids for index in batch])
            toxic = self._marginals(emissions, lengths[batch])[:, :, 1]
            scores = (1 / (1 + np.exp(-logits.astype(np.float64)))).tolist()
            for row, index in enumerate(batch):
                window, inner = windows[index], (row, slice(1, lengths[index] - 1))
                reading = Reading(window, scores[row], toxic[inner], kinds[inner])
                readings[window.text_index].append(reading)
        return readings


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
