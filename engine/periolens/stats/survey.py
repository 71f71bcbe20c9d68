"""Means, shares and tests between groups, for independent people or a survey's design.

Design-based variances are by linearisation, with clusters drawn with replacement within strata.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtrit

from periolens.stats.intervals import Z_95, wilson


@dataclass(frozen=True, eq=False)
class Design:
    """Each row's weight and cluster, and each cluster's stratum, as codes from 0.

    `is_simple` says that the rows are independent and equally weighted.
    """

    weights: np.ndarray
    cluster: np.ndarray
    stratum_of_cluster: np.ndarray
    is_simple: bool = False

    @classmethod
    def of(cls, n: int, weights: Any = None, strata: Any = None, clusters: Any = None) -> "Design":
        """Strata and clusters are integers. A cluster's number may recur in another stratum."""
        is_simple = weights is None and strata is None and clusters is None
        stratum = np.zeros(n, int) if strata is None else np.unique(strata, return_inverse=True)[1]
        unit = np.arange(n) if clusters is None else np.unique(clusters, return_inverse=True)[1]
        _, first, cluster = np.unique(stratum * n + unit, return_index=True, return_inverse=True)
        weights = np.ones(n) if weights is None else np.asarray(weights, dtype=float)
        return cls(weights, cluster, stratum[first], is_simple)

    def __getitem__(self, rows: np.ndarray) -> "Design":
        """A domain. The clusters that it leaves empty still count in its variances."""
        return replace(self, weights=self.weights[rows], cluster=self.cluster[rows])

    @property
    def degrees_of_freedom(self) -> int:
        used = np.flatnonzero(np.bincount(self.cluster))
        return len(used) - len(np.unique(self.stratum_of_cluster[used]))

    @property
    def n_lonely_strata(self) -> int:
        return int((np.bincount(self.stratum_of_cluster) == 1).sum())

    def totals(self, values: Any, column: np.ndarray, n_columns: int) -> np.ndarray:
        """Weighted sums of the values, of shape (cluster, column)."""
        size = len(self.stratum_of_cluster) * n_columns
        sums = np.bincount(self.cluster * n_columns + column, self.weights * values, size)
        return sums.reshape(-1, n_columns)

    def covariance(self, totals: np.ndarray) -> np.ndarray:
        """Of estimates whose errors are the column sums of `totals`.

        A stratum's only cluster is set against the grand mean, zero, which errs on the wide side.
        """
        strata = self.stratum_of_cluster
        sizes = np.bincount(strata)[:, None]
        centres = np.column_stack([np.bincount(strata, column) for column in totals.T]) / sizes
        apart = totals - np.where(sizes > 1, centres, 0)[strata]
        return np.asarray((apart * (sizes / np.maximum(sizes - 1, 1))[strata]).T @ apart)


@dataclass(frozen=True, eq=False)
class Means:
    """A value for each group. NaN is a mean of nobody, or an error that cannot be estimated."""

    n: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray
    design: Design

    @property
    def se(self) -> np.ndarray:
        return np.asarray(np.sqrt(np.diag(self.covariance)))

    def share_interval(self, group: int = 0) -> tuple[float, float]:
        """Wilson's 95% interval, on the effective sample size of Korn and Graubard (1998)."""
        share, n, se = float(self.mean[group]), float(self.n[group]), self.se[group]
        if not self.design.is_simple:
            n = min(n, share * (1 - share) / se**2) if se > 0 else n
            n *= (Z_95 / stdtrit(self.design.degrees_of_freedom, 0.975)) ** 2
        return wilson(share, n) if n > 0 else (np.nan, np.nan)

    @property
    def p_value(self) -> float:
        """That the means are equal: by ANOVA, or under a design by the adjusted Wald F."""
        return self._anova() if self.design.is_simple else self._wald()

    def _anova(self) -> float:
        n, mean = self.n[self.n > 0], self.mean[self.n > 0]
        within = np.nansum(np.diag(self.covariance) * self.n * (self.n - 1))
        if len(n) < 2 or not within > 1e-12:
            return np.nan
        between = n @ (mean - n @ mean / n.sum()) ** 2
        above, below = len(n) - 1, n.sum() - len(n)
        return float(fdtrc(above, below, between / above / (within / below)))

    def _wald(self) -> float:
        kept = np.flatnonzero(~np.isnan(self.se))
        q, df = len(kept) - 1, self.design.degrees_of_freedom
        if not 1 <= q <= df:
            return np.nan
        contrasts = np.diff(np.eye(q + 1), axis=0)
        gaps = contrasts @ self.mean[kept]
        spread = contrasts @ self.covariance[np.ix_(kept, kept)] @ contrasts.T
        if np.linalg.matrix_rank(spread, tol=1e-14) < q:
            return np.nan
        wald = gaps @ np.linalg.solve(spread, gaps)
        return float(fdtrc(q, df - q + 1, wald * (df - q + 1) / (df * q)))


def means(values: np.ndarray, group: np.ndarray, n_groups: int, design: Design) -> Means:
    """Rows with a NaN value, or with the group -1, are left out."""
    known = ~np.isnan(values) & (group >= 0)
    values, group, design = values[known], group[known].astype(int), design[known]
    n, weight = (np.bincount(group, w, n_groups) for w in (None, design.weights))
    weight = np.where(weight > 0, weight, np.nan)
    mean = np.bincount(group, design.weights * values, n_groups) / weight
    errors = (values - mean[group]) / weight[group]
    if design.is_simple:
        n_clusters = n
        covariance = np.diag(np.bincount(group, errors**2, n_groups) * n / np.maximum(n - 1, 1))
    else:
        n_clusters = (design.totals(1, group, n_groups) > 0).sum(axis=0)
        covariance = design.covariance(design.totals(errors, group, n_groups))
    unknown = n_clusters < 2
    return Means(n, mean, np.where(unknown | unknown[:, None], np.nan, covariance), design)


@dataclass(frozen=True)
class Association:
    """`is_sparse` is Cochran's rule: more than a fifth of the expected counts are under 5."""

    p_value: float
    is_sparse: bool = False


def association(first: np.ndarray, second: np.ndarray, design: Design) -> Association:
    """Pearson's chi-square test of two codes, or under a design its Rao-Scott second-order F.

    Rows with the code -1 are left out.
    """
    known = (first >= 0) & (second >= 0)
    design, n = design[known], known.sum()
    (rows, row), (columns, column) = (
        np.unique(codes[known], return_inverse=True) for codes in (first, second)
    )
    if min(shape := (len(rows), len(columns))) < 2:
        return Association(np.nan)
    cell = row * shape[1] + column
    sums = np.bincount(cell, design.weights, shape[0] * shape[1])
    shares = sums.reshape(shape) / sums.sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    pearson = n * ((shares - expected) ** 2 / expected).sum()
    if design.is_simple:
        p_value = chdtrc((shape[0] - 1) * (shape[1] - 1), pearson)
    else:
        p_value = _rao_scott(pearson, shares, cell, design)
    return Association(float(p_value), bool((n * expected < 5).mean() > 0.2))


def _rao_scott(pearson: float, table: np.ndarray, cell: np.ndarray, design: Design) -> float:
    shares = table.ravel()
    totals = design.totals(1, cell, len(shares)) / design.weights.sum()
    covariance = design.covariance(totals - np.outer(totals.sum(axis=1), shares))
    interactions = np.kron(*(np.diff(np.eye(size)) for size in table.shape))
    scaled = interactions / np.where(shares > 0, shares, np.inf)[:, None]
    effects = np.linalg.pinv(scaled.T @ interactions / len(cell)) @ scaled.T @ covariance @ scaled
    total = np.trace(effects)
    if not total > 1e-12 or design.degrees_of_freedom < 1:
        return np.nan
    df = total**2 / np.trace(effects @ effects)
    return float(fdtrc(df, df * design.degrees_of_freedom, pearson / total))
