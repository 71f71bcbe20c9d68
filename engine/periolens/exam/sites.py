"""From sites to teeth and mouths. A site that is not recorded is in no numerator or denominator."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

ALL_SITES = range(6)


def highest(values: np.ndarray, sites: Sequence[int] | None = None) -> np.ndarray:
    """The greatest recorded value over the last axis, or over `sites` of it; NaN if none is."""
    if not values.strides[-1]:  # One value stands for all sites, as where none was recorded.
        return values[..., 0].copy()
    chosen = range(values.shape[-1]) if sites is None else sites
    # Slice by slice is several times faster than reducing over so short an axis.
    return reduce(np.fmax, (values[..., site] for site in chosen))


def count_sites(marked: np.ndarray, sites: Sequence[int] = ALL_SITES) -> np.ndarray:
    """How many of a tooth's `sites` are true, from booleans of shape (..., 6)."""
    return reduce(np.add, (marked[..., site].view(np.int8) for site in sites))


def extent(values: np.ndarray, *, at_least: float, sites: Sequence[int] = ALL_SITES) -> np.ndarray:
    """Share of recorded sites at or above a threshold.

    Parameters
    ----------
    values : ndarray of shape (..., 32, 6)
        NaN where not recorded.

    Returns
    -------
    ndarray of shape (...)
        In [0, 1]; NaN for a mouth with no readings.
    """
    recorded = count_sites(~np.isnan(values), sites).sum(axis=-1)
    affected = count_sites(values >= at_least, sites).sum(axis=-1)
    return np.asarray(affected / np.where(recorded > 0, recorded, np.nan))
