"""Tables of labels as integer codes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.columns import cell_place, squashed
from periolens.formats.patients import repeating_patients
from periolens.formats.variables import is_category
from periolens.latent.labels import as_label, as_labels, distinct_levels, find_level
from periolens.latent.model import Item, Predictor
from periolens.latent.posterior import MISSING

MAX_LEVELS = 50
_MOST_NUMBERED_LEVELS = 6
_COUNT_NAMES = ("count", "counts", "freq", "frequency")


def learn_items(table: pd.DataFrame) -> tuple[tuple[Item, ...], np.ndarray]:
    """Each column as an item, with the int8 codes of shape (n, n_items)."""
    table = _by_name(table)
    if (numbered := _numbered(table)) is not None:
        return numbered
    items, codes = [], np.empty(table.shape, np.int8, order="F")
    for j, (name, column) in enumerate(table.items()):
        position, labels = _distinct(column)
        items.append(Item(str(name), _levels(column, labels)))
        codes[:, j] = _codes(items[-1], position, labels)
    return tuple(items), codes


def _numbered(table: pd.DataFrame) -> tuple[tuple[Item, ...], np.ndarray] | None:
    """`learn_items` for the whole table at once, if it holds only digits and blanks."""
    if table.empty or not all(isinstance(t, np.dtype) and t.kind in "iuf" for t in table.dtypes):
        return None
    values = table.to_numpy()
    codes, n_matched = np.full_like(values, MISSING, np.int8), np.count_nonzero(np.isnan(values))
    levels: list[list[str]] = [[] for _ in table]
    for digit in range(10):
        is_digit = values == digit
        codes += is_digit * np.array([len(each) + 1 for each in levels], np.int8)
        for j in np.flatnonzero(is_digit.any(axis=0)):
            levels[j].append(str(digit))
        if (n_matched := n_matched + np.count_nonzero(is_digit)) == values.size:
            return tuple(map(Item, table.columns, map(tuple, levels))), codes
    return None


def refuse_non_items(table: pd.DataFrame) -> None:
    """Columns that were taken as indicators unasked must not be counts or identifiers."""
    for name, column in table.items():
        if squashed(name) in _COUNT_NAMES and column.dtype.kind in "iuf":
            raise InputError(
                f"Column {name} looks like each row's number of people. Give --count {name}, "
                "or name the indicators with --items."
            )
        if column.nunique() == len(column) > _MOST_NUMBERED_LEVELS:
            raise InputError(
                f"Column {name} is different in every row, so it is no indicator. "
                "Name the indicators with --items."
            )
    if name := repeating_patients(table):
        raise InputError(f"Column {name} is no indicator. Name the indicators with --items.")


def refuse_slips(table: pd.DataFrame) -> None:
    """One cell of text in a column of numbered levels is a slip, and no level of its own."""
    for _, column in table.select_dtypes(exclude=["category", "bool", "integer"]).items():
        position, labels = _distinct(column)
        is_number = np.isfinite(pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce"))
        rows = np.flatnonzero(np.isin(position, np.flatnonzero(~is_number)))
        if len(rows) == 1 and is_number.sum() > 1 and labels[position[rows[0]]]:
            raise InputError(
                f"{cell_place(column, rows[0])}: {labels[position[rows[0]]]!r} is the only cell "
                "of this column that is not a number. Correct it, or leave it blank."
            )


def likely_items(table: pd.DataFrame) -> list[str]:
    """The columns with few enough values to be indicators, as a first guess."""
    return [name for name in table if 2 <= table[name].nunique() <= _MOST_NUMBERED_LEVELS]


def code_items(items: Sequence[Item], table: pd.DataFrame) -> np.ndarray:
    """New people's codes. An item with no column is not observed."""
    table = under_names(table, [item.name for item in items])
    codes = np.full((len(table), len(items)), MISSING, np.int8)
    for j, item in enumerate(items):
        if item.levels and item.name in table:
            codes[:, j] = _codes(item, *_distinct(table[item.name]))
    return codes


def learn_predictors(table: pd.DataFrame) -> tuple[Predictor, ...]:
    """Numeric columns are continuous; text and categorical ones have levels."""
    predictors = []
    for name, column in _by_name(table).items():
        labels = _distinct(column)[1]
        if len(set(labels) - {""}) < 2:
            raise InputError(f"The predictor {name} does not vary. Leave it out.")
        predictors.append(
            Predictor(str(name), _levels(column, labels) if is_category(column) else ())
        )
    return tuple(predictors)


def code_predictors(predictors: Sequence[Predictor], table: pd.DataFrame) -> np.ndarray:
    """An intercept and each term, of shape (n, n_terms); NaN where a predictor is missing."""
    names = [one.name for one in predictors]
    table = under_names(table, names).reindex(columns=names)
    parts = [np.ones((len(table), 1))]
    for predictor in predictors:
        position, labels = _distinct(table[predictor.name])
        blank = [np.nan] * len(predictor.terms)
        rows = [predictor.encode(label) if label else blank for label in labels]
        parts.append(np.array([*rows, blank])[position])
    return np.hstack(parts)


def under_names(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The table with its columns spelt as in `names`, where only case or spaces differ."""
    table = _by_name(table)
    lacking = {squashed(name): name for name in names if name not in table}
    return _by_name(
        table.rename(columns=lambda c: c if c in names else lacking.get(squashed(c), c))
    )


def _by_name(table: pd.DataFrame) -> pd.DataFrame:
    names = table.columns.map(str)
    if names.has_duplicates:
        raise InputError(f"Column {names[names.duplicated()][0]} occurs twice. Name each once.")
    return table.set_axis(names, axis=1)


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the distinct labels, or -1 for a blank."""
    position, values = pd.factorize(column.array if column.dtype == "category" else column.values)
    return position, as_labels(values)


def _levels(column: pd.Series, labels: list[str]) -> tuple[str, ...]:
    found = set(labels) - {""}
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"Column {column.name} has {len(found):,} different values, and the limit is "
            f"{MAX_LEVELS}. Leave it out if it is an identifier or a count, or group its values."
        )
    if column.dtype == "category":
        return tuple(label for label in map(as_label, column.cat.categories) if label in found)
    return distinct_levels(found)


def _codes(item: Item, position: np.ndarray, labels: list[str]) -> np.ndarray:
    known = [find_level(item.name, item.levels, label) if label else MISSING for label in labels]
    return np.asarray(np.array([*known, MISSING], np.int8)[position])
