"""Tag probabilities under a trained pytorch-crf layer, for a whole batch and without torch."""

from collections.abc import Mapping

import numpy as np


class Marginals:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._start, self._end, self._transitions = (
            np.exp(weights[f"crf.{name}"].astype(np.float64))
            for name in ("start_transitions", "end_transitions", "transitions")
        )

    def __call__(self, emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Forward-backward over (rows, tokens, tags). Cells past a row's length mean nothing."""
        by_token = emissions.transpose(1, 0, 2).astype(np.float64)
        potentials = np.exp(by_token - by_token.max(axis=2, keepdims=True))

        forward = np.empty_like(potentials)
        forward[0] = _normalised(self._start * potentials[0])
        for token in range(1, len(potentials)):
            forward[token] = _normalised(forward[token - 1] @ self._transitions * potentials[token])

        backward = np.empty_like(potentials)
        backward[-1] = self._end
        for token in range(len(potentials) - 2, -1, -1):
            ahead = backward[token + 1] * potentials[token + 1]
            backward[token] = _normalised(ahead @ self._transitions.T)
            backward[token, lengths == token + 1] = self._end

        return _normalised(forward * backward).transpose(1, 0, 2)


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)
