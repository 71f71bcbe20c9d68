"""Does the risk in a node change with a predictor? Score tests, after Zeileis and Hornik (2007).

A test sees only sums for each distinct value, so the order of tied rows cannot matter.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, log_ndtr, ndtr

TRIM = 0.1


@dataclass(frozen=True)
class Instability:
    statistic: float
    log_p: float


def between_categories(scores: np.ndarray, shares: np.ndarray) -> Instability:
    """A chi-square test. `scores` sum to 0, and have the variances `shares`, which sum to 1."""
    statistic, df = float((scores**2 / shares).sum()), len(shares) - 1
    p = chdtrc(df, statistic)
    return Instability(statistic, float(np.log(p)) if p > 0 else -statistic / 2)


def along_order(scores: np.ndarray, shares: np.ndarray, allowed: np.ndarray) -> Instability:
    """The sup-LM test, over the `allowed` boundaries between neighbouring values.

    The outer tenths are left out, but for the nearest boundary where a run of ties reaches in.
    """
    position = np.cumsum(shares)[:-1]
    before, after = position - shares[:-1], position + shares[1:]
    scanned = allowed & (after > TRIM) & (before < 1 - TRIM)
    if not scanned.any():
        return Instability(0.0, 0.0)
    position = position[scanned]
    statistic = float((np.cumsum(scores)[:-1][scanned] ** 2 / (position * (1 - position))).max())
    return Instability(statistic, log_p_of_maximum(statistic, position))


def log_p_of_maximum(statistic: float, position: np.ndarray) -> float:
    """The tail of the greatest squared, standardised Brownian bridge at just these positions.

    Siegmund's approximation for a process seen at discrete times. A predictor pays for the cuts
    that it really offers: with one, this is the chi-square test.
    """
    if statistic < 1:
        return 0.0
    z = np.sqrt(statistic)
    gaps = np.diff(np.log(position / (1 - position)))
    half = z * np.sqrt(gaps[gaps > 0]) / 2
    density = np.exp(-(half**2) / 2) / np.sqrt(2 * np.pi)
    overshoot = (ndtr(half) - 0.5) / (half * (half * ndtr(half) + density))
    crossings = z * (gaps[gaps > 0] @ overshoot) / np.sqrt(2 * np.pi)
    first = 2 * np.exp(log_ndtr(-z) + statistic / 2)
    return min(float(np.log(first + crossings) - statistic / 2), 0.0)
