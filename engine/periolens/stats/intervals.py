"""95% intervals."""

import numpy as np

Z_95 = 1.959963984540054


def wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's interval for a share of `n`, which may be an effective sample size."""
    pull = Z_95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    half = Z_95 * np.sqrt(share * (1 - share) / n + pull / (4 * n)) / (1 + pull)
    return max(float(centre - half), 0.0), min(float(centre + half), 1.0)


def standard_error(influence: np.ndarray, groups: np.ndarray | None = None) -> float:
    """The standard error of an estimate whose error is the sum of the rows' `influence`.

    Rows of one group may be correlated. For the difference of two estimates from the same rows,
    pass the difference of their influences.
    """
    if groups is not None:
        influence = np.bincount(np.unique(groups, return_inverse=True)[1], weights=influence)
    n = len(influence)
    return float(np.sqrt(n / max(n - 1, 1) * np.sum(influence**2)))
