"""Decoding under a trained pytorch-crf layer, for a whole batch and without torch.

Emissions are (rows, places, tags). In a result, cells past a row's length mean nothing.
"""

from collections.abc import Mapping

import numpy as np


class Chain:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._start, self._end, self._transitions = (
            weights[f"crf.{name}"].astype(np.float64)
            for name in ("start_transitions", "end_transitions", "transitions")
        )

    def marginals(self, emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Each tag's probability at each place, by forward-backward."""
        start, end, transitions = map(np.exp, (self._start, self._end, self._transitions))
        by_place = emissions.transpose(1, 0, 2).astype(np.float64)
        potentials = np.exp(by_place - by_place.max(axis=2, keepdims=True))

        forward = np.empty_like(potentials)
        forward[0] = _normalised(start * potentials[0])
        for place in range(1, len(potentials)):
            forward[place] = _normalised(forward[place - 1] @ transitions * potentials[place])

        backward = np.empty_like(potentials)
        backward[-1] = end
        for place in range(len(potentials) - 2, -1, -1):
            ahead = backward[place + 1] * potentials[place + 1]
            backward[place] = _normalised(ahead @ transitions.T)
            backward[place, lengths == place + 1] = end

        return _normalised(forward * backward).transpose(1, 0, 2)

    def viterbi(self, emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Each row's likeliest tags."""
        best = emissions.transpose(1, 0, 2).astype(np.float64)
        best[0] += self._start
        for place in range(1, len(best)):
            best[place] += (best[place - 1, :, :, None] + self._transitions).max(axis=1)

        tags = np.zeros((len(best) + 1, len(lengths)), dtype=np.int64)
        for place in range(len(best) - 1, -1, -1):
            is_last = (lengths == place + 1)[:, None]
            onward = np.where(is_last, self._end, self._transitions.T[tags[place + 1]])
            tags[place] = (best[place] + onward).argmax(axis=1)
        return tags[:-1].T


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)
