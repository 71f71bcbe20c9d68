"""The people to fit, reduced to their distinct response patterns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.codes import refuse_codes
from periolens.formats.columns import cell_place, find_column
from periolens.formats.patients import independence_notices
from periolens.latent.coding import (
    code_predictors,
    learn_items,
    learn_predictors,
    refuse_non_items,
    refuse_slips,
)
from periolens.latent.labels import as_label
from periolens.latent.model import Item, Predictor, level_mask
from periolens.latent.posterior import MISSING

MAX_CELLS = 5_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Make one with `Sample.from_table` or, from int8 codes, `Sample.from_codes`.

    Attributes
    ----------
    codes : int8 ndarray of shape (n_patterns, n_items)
    terms : ndarray of shape (n_patterns, n_terms), or None without predictors
    pattern_of_row, row_weights : ndarray of shape (n_rows,)
        Of the rows that were kept. Survey weights are scaled to a mean of 1.
    """

    items: tuple[Item, ...]
    codes: np.ndarray
    pattern_of_row: np.ndarray
    row_weights: np.ndarray
    survey: bool = False
    predictors: tuple[Predictor, ...] = ()
    terms: np.ndarray | None = None
    notices: tuple[str, ...] = ()

    @classmethod
    def from_table(
        cls,
        table: pd.DataFrame,
        items: Sequence[str] = (),
        *,
        covariates: Sequence[str] = (),
        count: str | None = None,
        weight: str | None = None,
    ) -> "Sample":
        """`count` names a column of frequencies, `weight` one of survey weights.

        The items default to all other columns.
        """
        if count and weight:
            raise InputError("Give counts or survey weights, not both.")
        weighting = [find_column(table, name) for name in (count, weight) if name]
        predicting = [find_column(table, name) for name in covariates]
        others = [*weighting, *predicting]
        names = [find_column(table, name) for name in items]
        names = names or [name for name in table if name not in others]
        if twice := [name for name in others if [*names, *others].count(name) > 1]:
            raise InputError(f"Column {twice[0]} is given twice. A column can have one role.")
        if not items:
            refuse_non_items(table[names])
        refuse_slips(table[names])
        for _, column in table[names + predicting].select_dtypes("number").items():
            refuse_codes(column, column.to_numpy(float, na_value=np.nan))
        sample = cls.from_codes(
            *learn_items(table[names]),
            weights=table[weighting[0]] if weighting else None,
            survey=bool(weight),
            covariates=table[predicting] if predicting else None,
        )
        return replace(sample, notices=(*sample.notices, *independence_notices(table)))

    @classmethod
    def from_codes(
        cls,
        items: Sequence[Item],
        codes: np.ndarray,
        *,
        weights: Any = None,
        survey: bool = False,
        covariates: pd.DataFrame | None = None,
    ) -> "Sample":
        """`codes` of shape (n, n_items) holds each level's position, or `MISSING`."""
        if not items or level_mask(items).size > MAX_CELLS:
            raise InputError(f"Choose from 1 indicator up to {MAX_CELLS:,} levels in all.")
        weights = np.ones(len(codes)) if weights is None else _checked(weights, len(codes))
        predictors = () if covariates is None else learn_predictors(covariates)
        terms = code_predictors(predictors, covariates) if predictors else None
        blank = codes.max(axis=1) == MISSING
        partial = np.zeros_like(blank) if terms is None else np.isnan(terms).any(axis=1) & ~blank
        kept = ~blank & ~partial & (weights > 0)
        if not kept.any():
            raise InputError("No row can be used: each is blank or has a weight of zero.")
        reasons = {"every indicator is blank": blank, "a predictor is blank": partial}
        notices = tuple(
            f"Rows left out because {reason}: {rows.sum():,}."
            for reason, rows in reasons.items()
            if rows.any()
        )
        codes, weights = codes[kept].astype(np.int8, copy=False), weights[kept]
        terms = None if terms is None else terms[kept]
        first, pattern_of_row = distinct_rows(codes, terms)
        return cls(
            items=tuple(items),
            codes=codes[first],
            pattern_of_row=pattern_of_row,
            row_weights=weights / weights.mean() if survey else weights,
            survey=survey,
            predictors=predictors,
            terms=None if terms is None else terms[first],
            notices=notices,
        )

    @cached_property
    def weights(self) -> np.ndarray:
        """Each pattern's number of people."""
        return np.bincount(self.pattern_of_row, self.row_weights, len(self.codes))

    @cached_property
    def n(self) -> float:
        return float(len(self.row_weights) if self.survey else self.weights.sum())

    @cached_property
    def one_hot(self) -> np.ndarray:
        """Booleans of shape (n_patterns, n_items, n_levels)."""
        levels = range(level_mask(self.items).shape[1])
        return np.stack([self.codes == level for level in levels], axis=-1)

    @cached_property
    def seen(self) -> np.ndarray:
        """The levels that somebody showed, of shape (n_items, n_levels)."""
        levels = range(level_mask(self.items).shape[1])
        return np.stack([(self.codes == level).any(axis=0) for level in levels], axis=-1)

    def resampled(self, random: np.random.Generator) -> "Sample":
        """A bootstrap sample of the people, on the same patterns."""
        if self.survey:
            rows = random.integers(len(self.row_weights), size=len(self.row_weights))
            patterns, weights = self.pattern_of_row[rows], self.row_weights[rows]
        else:
            patterns = np.arange(len(self.codes))
            weights = random.multinomial(max(round(self.n), 1), self.weights / self.n) * 1.0
        return replace(self, pattern_of_row=patterns, row_weights=weights)


def distinct_rows(codes: np.ndarray, terms: np.ndarray | None = None) -> tuple[Any, Any]:
    """The first row of each distinct pattern, and each row's pattern, in an order of their own."""
    parts = [codes] if terms is None else [codes, terms + 0.0]
    as_bytes = np.hstack([np.ascontiguousarray(part).view(np.uint8) for part in parts])
    keys = as_bytes.view(f"V{as_bytes.shape[1]}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _checked(weights: Any, n_rows: int) -> np.ndarray:
    given = np.asarray(weights)
    if given.shape != (n_rows,):
        raise InputError(f"There are {n_rows} rows, but the weights have the shape {given.shape}.")
    numbers = np.asarray(pd.to_numeric(given, errors="coerce"), dtype=float)
    if (bad := ~((numbers >= 0) & (numbers < 1e15))).any():
        row = int(bad.argmax())
        place = cell_place(weights, row) if isinstance(weights, pd.Series) else f"Weight {row}"
        shown = "a blank" if pd.isna(given[row]) else repr(as_label(given[row]))
        raise InputError(f"{place}: {shown} is not a count or weight. Use a number of 0 or more.")
    return numbers
