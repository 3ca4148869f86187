"""Rows of different lengths as padded batches."""

from collections.abc import Iterator, Sequence

import numpy as np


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


def stack(batches: Sequence[np.ndarray]) -> np.ndarray:
    """Batches of (rows, tokens, n) as one, zero-padded to the longest."""
    rows = [row for batch in batches for row in batch]
    stacked = np.zeros((len(rows), max(map(len, rows)), rows[0].shape[1]), dtype=np.float32)
    for index, row in enumerate(rows):
        stacked[index, : len(row)] = row
    return stacked
