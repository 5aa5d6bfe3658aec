"""Choosing source pairs before anything is derived, so that a short run's work is bounded."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tina_nli.corpora.pairs import Pairs

_MOST_TEST_PREMISES = 2000


def draws_of(pairs: Pairs) -> NDArray[np.float64]:
    """A number from 0 to 1 for each pair. It is the same in every run, and for each premise."""
    return np.fromiter((zlib.crc32(text.encode()) for text in pairs.premises), float) / 2**32


def fractions_to_keep(sizes: Sequence[int], needed: int, balance: bool) -> list[float]:
    """The share of each source that gives `needed` pairs in all.

    With `balance` the counts go by the square roots of the sizes, as far as each source allows.
    """
    counts = np.array(sizes, float)
    weights, is_whole = np.sqrt(counts) if balance else counts, np.zeros(len(counts), bool)
    while not is_whole.all():
        wanted = weights * (needed - counts[is_whole].sum()) / weights[~is_whole].sum()
        if not (is_short := ~is_whole & (wanted >= counts)).any():
            return list(np.where(is_whole, 1.0, wanted / counts).tolist())
        is_whole |= is_short
    return [1.0] * len(sizes)


def rows_to_test(pairs: Pairs, share: float) -> NDArray[np.bool_]:
    """Which pairs to hold out. They have the highest draws, where a sample takes the lowest."""
    draws = draws_of(pairs)
    distinct = np.unique(draws)[::-1]
    count = min(round(share * len(distinct)), _MOST_TEST_PREMISES, len(distinct) - 1)
    return draws > distinct[count]
