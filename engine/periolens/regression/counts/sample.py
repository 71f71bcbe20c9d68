"""The rows that a count model is fitted to: checked counts, weights and clusters."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from periolens.errors import InputError
from periolens.formats.codes import LOOKS_LIKE_CODE, are_codes
from periolens.formats.columns import find_column
from periolens.formats.variables import level_codes, numbers, refuse_rows
from periolens.regression.counts.likelihood import COUNT, ZERO
from periolens.regression.formulas import Design, read_formula
from periolens.stats.intervals import Z_95

MAX_COUNT = 100_000
SMALL_SAMPLE, SMALL_GROUP = 50, 10


@dataclass(frozen=True)
class Sample:
    formula: str
    outcome: str
    rows: pd.DataFrame
    n_left_out: int  # for a blank, or a weight of 0
    designs: dict[int, Design]
    counts: np.ndarray
    frequencies: np.ndarray
    sampling_weights: np.ndarray | None  # with a mean of 1
    clusters: np.ndarray | None  # numbered from 0
    clustered_by: str | None

    @property
    def n(self) -> int:
        return int(self.frequencies.sum())

    @property
    def weights(self) -> np.ndarray:
        return self.frequencies if self.sampling_weights is None else self.sampling_weights

    @property
    def n_clusters(self) -> int | None:
        return None if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def critical_value(self) -> float:
        """Standard errors in half a 95% interval: more when they rest on few clusters."""
        return Z_95 if self.n_clusters is None else float(stdtrit(self.n_clusters - 1, 0.975))

    @cached_property
    def is_small(self) -> bool:
        """Whether there are too few people or clusters, in all or in a group, for robust errors.

        Those come from each group's own spread, and one person or one school has none.
        """
        designs = self.designs.values()
        levels = {f.column: names for design in designs for f, names in design.levels.items()}
        return (self.n_clusters or self.n) < SMALL_SAMPLE or any(
            self._smallest_group(column, levels.get(column)) < SMALL_GROUP
            for column in {factor.column for design in designs for factor in design.factors}
        )

    def _smallest_group(self, column: str, levels: tuple[str, ...] | None) -> float:
        if levels:
            group = level_codes(self.rows[column], levels)
        else:
            values = numbers(self.rows[column])
            group = values == values.max()
            if not (group | (values == values.min())).all():
                return np.inf
        if self.clusters is None:
            return float(np.bincount(group, self.frequencies).min())
        return float(pd.Series(self.clusters).groupby(group).nunique().min())

    def score_covariance(self, scores: np.ndarray) -> np.ndarray:
        """The middle of the sandwich: HC0, or with G clusters their sums, times G / (G - 1)."""
        weighted = scores * self.weights[:, None]
        if self.n_clusters is None:
            return np.asarray(weighted.T @ (weighted / self.frequencies[:, None]))
        sums = pd.DataFrame(weighted).groupby(self.clusters).sum().to_numpy()
        return np.asarray(sums.T @ sums * self.n_clusters / (self.n_clusters - 1))


def read_sample(
    formula: str,
    data: pd.DataFrame,
    *,
    weights: str | None = None,
    frequencies: str | None = None,
    cluster: str | None = None,
) -> Sample:
    if weights and frequencies:
        raise InputError("Give sampling weights or frequencies, not both.")
    n_rows, weigh_by = len(data), weights or frequencies
    if weigh_by:
        weigh_by = find_column(data, weigh_by)
        data = data[_weights(data[weigh_by], whole=bool(frequencies)) > 0]
    frame = read_formula(formula, data, also=filter(None, [weigh_by, cluster]), max_parts=2)
    rows, (count, *zero) = frame.rows, frame.designs
    given = numbers(rows[weigh_by]) if weigh_by else np.ones(len(rows))
    return Sample(
        formula=formula,
        outcome=str(frame.outcome.name),
        rows=rows,
        n_left_out=n_rows - len(rows),
        designs={COUNT: count, ZERO: zero[0] if zero else replace(count, offsets=())},
        counts=_counts(frame.outcome),
        frequencies=np.ones(len(rows)) if weights else given,
        sampling_weights=given / given.mean() if weights else None,
        clusters=_clusters(rows[find_column(rows, cluster)]) if cluster else None,
        clustered_by=cluster or None,
    )


def likely_counts(data: pd.DataFrame) -> list[str]:
    """Every column, those that look like counts with zeros first."""
    found = data.select_dtypes("number")
    is_count = (found.min() == 0) & (found.max() > 1) & (found.fillna(0) % 1 == 0).all()
    others = [name for name in data.columns if name not in found]
    return sorted(found.columns, key=lambda name: not is_count[name]) + others


def _counts(values: pd.Series) -> np.ndarray:
    counts = numbers(values)
    refuse_rows(values, counts < 0, "is negative. If it is a code for missing, leave it blank.")
    refuse_rows(
        values,
        counts % 1 > 0,
        "is not a whole number. For a rate, give the count and add offset(log(time)).",
    )
    refuse_rows(values, counts > MAX_COUNT, f"is above {MAX_COUNT:,}, the largest count allowed.")
    # A skewed count can jump from 3 to 9 by chance.
    refuse_rows(values, are_codes(counts) & (counts > 9), LOOKS_LIKE_CODE)
    if not counts.any():
        raise InputError(f"{values.name} is zero in every complete row: there is nothing to model.")
    return counts.astype(np.intp)


def _weights(values: pd.Series, *, whole: bool) -> np.ndarray:
    weights = numbers(values)
    refuse_rows(values, weights < 0, "is negative. A weight must be 0 or more.")
    if whole:
        refuse_rows(values, weights % 1 > 0, "is not a whole number. Is it a sampling weight?")
    return weights


def _clusters(values: pd.Series) -> np.ndarray:
    codes, found = pd.factorize(values)
    if len(found) < 2:
        raise InputError(f"Every row has the same {values.name}, so it cannot mark clusters.")
    return np.asarray(codes)
