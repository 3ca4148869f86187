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
        scores = np.ascontiguousarray(emissions.T, dtype=np.float64)
        potentials = np.exp(scores - scores.max(axis=0))

        # Each place is a matrix from the tag before to its own. Padding leaves the tag as it is.
        steps = transitions[:, :, None, None] * potentials
        steps[:, :, 0] = start[:, None] * potentials[:, 0]
        steps[:, :, np.arange(steps.shape[2])[:, None] >= lengths] = np.eye(len(start))[..., None]

        forward = _running_products(steps)[0]
        ends = np.broadcast_to(end[:, None, None, None], steps[:, :, :1].shape)
        ahead = np.concatenate([steps[:, :, 1:], ends], axis=2)
        backward = _running_products(ahead.swapaxes(0, 1)[:, :, ::-1])[0, :, ::-1]
        both = forward * backward
        return (both / both.sum(axis=0)).T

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


def _running_products(matrices: np.ndarray) -> np.ndarray:
    """Up to a factor, along axis 2. Halving the problem takes a few steps, not one a token."""
    if matrices.shape[2] == 1:
        return matrices
    products = matrices.copy()
    odd = _running_products(_times(matrices[:, :, :-1:2], matrices[:, :, 1::2]))
    products[:, :, 1::2], even = odd, matrices[:, :, 2::2]
    products[:, :, 2::2] = _times(odd[:, :, : even.shape[2]], even)
    return products


def _times(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    product = np.einsum("ij...,jk...->ik...", left, right)
    return product / product.sum(axis=(0, 1))
