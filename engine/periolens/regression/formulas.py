"""The one formula reader: a formula and a table in, design matrices out. It runs no code."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats import variables
from periolens.formats.codes import refuse_codes
from periolens.formats.columns import cell_place, find_column
from periolens.formats.values import word
from periolens.regression.terms import FUNCTIONS, Factor, Term, parse_formula

MAX_COEFFICIENTS = 200

Column = tuple[tuple[Factor, str | None], ...]
"""A column of a design: the product of some factors, each a number (None) or one level."""


@dataclass(frozen=True)
class Design:
    """How one part of a formula turns rows into a matrix. It holds no data."""

    columns: tuple[Column, ...]
    levels: dict[Factor, tuple[str, ...]]  # of each category, the reference first
    offsets: tuple[Factor, ...] = ()

    @property
    def names(self) -> list[str]:
        """Such as `intercept`, `age`, `sex=male` and `age:sex=male`."""
        return [
            ":".join(f.name if level is None else f"{f.name}={level}" for f, level in column)
            or "intercept"
            for column in self.columns
        ]

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for column in self.columns for factor, _ in column))

    def matrix(self, rows: pd.DataFrame) -> np.ndarray:
        """Shape (rows, names). Blanks and unseen categories are refused."""
        values = {factor: self._values(factor, rows) for factor in self.factors}
        matrix = np.ones((len(rows), len(self.columns)), order="F")
        for j, column in enumerate(self.columns):
            for factor, level in column:
                found = values[factor]
                matrix[:, j] *= (
                    found if level is None else found == self.levels[factor].index(level)
                )
        return matrix

    def offset(self, rows: pd.DataFrame) -> np.ndarray:
        """The sum of the `offset(...)` terms; zeros if there are none."""
        return sum((self._values(factor, rows) for factor in self.offsets), np.zeros(len(rows)))

    def _values(self, factor: Factor, rows: pd.DataFrame) -> np.ndarray:
        values = rows[find_column(rows, factor.column)]
        if (is_blank := variables.blanks(values)).any():
            place = cell_place(values, int(is_blank.argmax()))
            raise InputError(f"{place} is blank. Fill it in, or remove the row.")
        if factor in self.levels:
            return variables.level_codes(values, self.levels[factor])
        found = variables.numbers(values)
        with np.errstate(all="ignore"):
            found = (
                FUNCTIONS[factor.function](found) if factor.function else found
            ) ** factor.power
        variables.refuse_rows(
            values,
            ~(np.abs(found) < 1e100),
            f"is out of range for {factor.name}. Correct it; for a log with zeros, use log1p.",
        )
        return np.asarray(found)


@dataclass(frozen=True)
class ModelFrame:
    """A formula applied to a table."""

    outcome: pd.Series  # as it is in the table
    designs: tuple[Design, ...]  # one for each part between bars
    rows: pd.DataFrame  # the complete rows of the columns in use
    n_incomplete: int  # rows left out for a blank


def read_formula(
    formula: str, data: pd.DataFrame, *, also: Iterable[str] = (), max_parts: int = 1
) -> ModelFrame:
    """Apply `formula` to the rows of `data` that have no blank in its columns or in `also`."""
    outcome, parts = parse_formula(formula)
    if len(parts) > max_parts:
        raise InputError(
            f"The formula has {len(parts)} parts between bars; at most {max_parts} fit."
        )
    outcome = find_column(data, outcome)
    parts = [[_spelled_as_in(data, term) for term in part] for part in parts]
    predictors = [factor.column for part in parts for term in part for factor in term]
    if outcome in predictors:
        raise InputError(f"{outcome} is the outcome, so it cannot also be a predictor.")
    used = list(dict.fromkeys([outcome, *predictors, *(find_column(data, name) for name in also)]))
    is_blank = np.array([variables.blanks(data[name]) for name in used])
    rows = data[used][~is_blank.any(axis=0)]
    if rows.empty:
        emptiest = used[is_blank.sum(axis=1).argmax()]
        raise InputError(f"Every row has a blank. The column with the most blanks is {emptiest}.")
    designs = tuple(_design(part, rows) for part in parts)
    return ModelFrame(rows[outcome], designs, rows, len(data) - len(rows))


def refuse_collinear(matrix: np.ndarray, names: list[str]) -> np.ndarray:
    """Raise if a column is a mix of earlier ones; otherwise return the R of the matrix's QR."""
    if len(matrix) < len(names):
        raise InputError(
            f"There are {len(names)} coefficients and only {len(matrix)} rows. Use fewer terms."
        )
    sizes = np.linalg.norm(matrix, axis=0)
    triangle = np.asarray(np.linalg.qr(matrix / np.where(sizes > 0, sizes, 1), mode="r"))
    for j in np.flatnonzero(np.abs(np.diag(triangle)) < 1e-7)[:1]:
        mix = np.linalg.solve(triangle[:j, :j], triangle[:j, j])
        others = [name for name, share in zip(names, mix, strict=False) if abs(share) > 1e-6]
        fault = (
            "never varies"
            if others in ([], ["intercept"])
            else f"is collinear with {', '.join(others)}"
        )
        raise InputError(
            f"{names[j]} {fault}, so it has no effect of its own to estimate. "
            "Leave it out of the formula, or merge categories."
        )
    return np.asarray(triangle * sizes)


def plain_step(values: np.ndarray) -> float:
    """The change to quote an effect for: 1, or a power of ten if 1 is far from the spread."""
    spread = float(np.nanstd(values))
    return 1.0 if spread == 0 or 0.3 <= spread <= 30 else float(10 ** np.floor(np.log10(spread)))


def _spelled_as_in(data: pd.DataFrame, term: Term) -> Term:
    return tuple(replace(factor, column=find_column(data, factor.column)) for factor in term)


def _design(terms: list[Term], rows: pd.DataFrame) -> Design:
    offsets = tuple(term[0] for term in terms if term and term[0].is_offset)
    terms = [term for term in terms if not (term and term[0].is_offset)]
    if not terms:
        raise InputError("A part of the formula has no terms. Write 1 for an intercept alone.")
    factors = dict.fromkeys(factor for term in terms for factor in term)
    levels = {f: _levels(f, rows[f.column]) for f in factors if _is_category(f, rows[f.column])}
    for name in dict.fromkeys(f.column for f in factors if f not in levels):
        refuse_codes(rows[name], variables.numbers(rows[name]))
    columns: list[Column] = []
    spanned: set[frozenset[Factor]] = set()
    for term in terms:
        # R's rule: a category drops its reference level if the term without it is in the model.
        choices = [
            levels[f][1 if frozenset(term) - {f} in spanned else 0 :] if f in levels else (None,)
            for f in term
        ]
        if len(columns) + prod(map(len, choices)) > MAX_COEFFICIENTS:
            raise InputError(
                f"The formula needs over {MAX_COEFFICIENTS} coefficients. Simplify it."
            )
        columns += [tuple(zip(term, chosen, strict=True)) for chosen in product(*choices)]
        spanned |= {frozenset(term), frozenset(f for f in term if f not in levels)}
    return Design(tuple(columns), levels, offsets)


def _is_category(factor: Factor, values: pd.Series) -> bool:
    return factor.is_category or (factor == Factor(factor.column) and variables.is_category(values))


def _levels(factor: Factor, values: pd.Series) -> tuple[str, ...]:
    found = variables.levels(values)
    if len(found) == 1:
        raise InputError(f"{factor.column} is '{found[0]}' in every complete row. Leave it out.")
    reference = word(factor.reference or found[0])
    if reference not in map(word, found):
        raise InputError(
            f"{factor.column} has no level '{factor.reference}'. It has: {', '.join(found)}."
        )
    return tuple(sorted(found, key=lambda level: word(level) != reference))
